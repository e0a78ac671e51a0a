// A Julia set: a loop that each pixel leaves in its own time, and an indexed palette.
#version 110

uniform vec2 seed;
uniform int iterations;
uniform vec4 palette[8];
varying vec2 point;

void main()
{
   vec2 z = point;
   int i;
   for (i = 0; i < iterations; i++) {
      if (dot(z, z) > 4.0)
         break;
      z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + seed;
   }
   gl_FragColor = palette[i - i / 8 * 8];
}
