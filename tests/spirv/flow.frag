#version 450
// Control flow of every kind. modules.c has the same function in C.

layout(push_constant) uniform Constants { vec4 u; };
layout(location = 0) out vec4 color;

struct Pair { float low, high; };

Pair sorted(const Pair p)
{
   if (p.low > p.high)
      return Pair(p.high, p.low);
   return p;
}

void main()
{
   float a = u.x, b = u.y, sum = 0.0, last;
   for (int i = 0; i < 6 && sum < u.w; i += a > b ? 1 : 2) {
      float swapped = a;
      a = b;
      b = swapped;
      if (i == int(u.z))
         continue;
      sum += a;
   }
   do {
      last = b * 2.0;
      b += 3.0;
   } while (b < u.w);

   Pair p = sorted(Pair(a, sum));
   color = vec4(p.low, p.high, last, b);
   color[int(u.z) & 3] += 100.0;
}
