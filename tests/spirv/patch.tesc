#version 450

layout(vertices = 3) out;
layout(location = 0) in Vertex { vec2 uv; dvec3 place; } given[];
layout(location = 0, component = 1) out vec2 uv[];
layout(location = 1) patch out double middle[2];

void main()
{
   gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
   gl_out[gl_InvocationID].gl_ClipDistance[1] = gl_in[0].gl_ClipDistance[2];
   uv[gl_InvocationID] = given[gl_InvocationID].uv;
   barrier();
   middle[gl_InvocationID & 1] = given[1].place[gl_PrimitiveID];
   gl_TessLevelOuter[gl_InvocationID] = uv[2].y;
}
