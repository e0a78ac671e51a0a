#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint total; dvec2 wide; ivec2 items[]; };
layout(binding = 1, rgba8) uniform image2D picture;
shared uint partial[4];

void main()
{
   uint id = gl_LocalInvocationIndex;
   partial[id] = bitCount(items[id].x) + items.length();
   barrier();
   switch (partial[id ^ 1u]) {
   case 0u: atomicAdd(total, 1u);
   case 3u: wide *= 2.0; break;
   default: imageStore(picture, items[id], imageLoad(picture, ivec2(id)).bgra);
   }
}
