#version 450

layout(binding = 0) uniform Scene { mat4 to_clip; mat3 turns[2]; } scene;
layout(location = 3) in vec4 position;
layout(location = 1) in vec3 normal;
layout(location = 5) out vec3 turned;
layout(location = 2) out Extra { flat int layer; vec2 unread; } extra;

void main()
{
   gl_Position = scene.to_clip * position;
   turned = normal * transpose(scene.turns[gl_VertexIndex % 2] * outerProduct(normal, normal));
   extra.layer = gl_InstanceIndex;
   extra.unread = position.xy;
}
