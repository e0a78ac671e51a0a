// The vertex stage of lighting.frag.
#version 100

uniform mat4 model_view, projection;
uniform mat3 normal_matrix;
attribute vec3 vertex_position, vertex_normal;
attribute vec2 vertex_uv;
varying vec3 position, normal;
varying vec2 uv;

void main()
{
   vec4 eye = model_view * vec4(vertex_position, 1.0);
   position = eye.xyz;
   normal = normal_matrix * vertex_normal;
   uv = vertex_uv;
   gl_Position = projection * eye;
}
