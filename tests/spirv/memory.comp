#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_nonuniform_qualifier : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int count = 3;
layout(binding = 0) uniform Block { layout(row_major) mat2x3 turn; i64vec2 wide; } blocks[2];
layout(binding = 1) coherent buffer Data { uint8_t bytes[6]; float16_t small; uint words[]; };
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 3) uniform texture2D maps[2];
layout(binding = 4) uniform sampler filters[2];
shared uint totals[count + 1];

float look(texture2D map, sampler how)
{
   return textureLod(sampler2D(map, how), vec2(small), 0).x;
}

void main()
{
   uint id = gl_GlobalInvocationID.x;
   switch (words[id]) {
   case 1: bytes[id] = uint8_t(blocks[id].wide.y >> 40);
   case 2: small *= float16_t(blocks[1].turn[id].z); break;
   default: totals[id] = imageAtomicAdd(counts, ivec2(id), words.length());
   }
   barrier();
   atomicMax(words[0], totals[1] + uint(look(maps[nonuniformEXT(id)], filters[id])));
}
