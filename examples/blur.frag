// One pass of a separable Gaussian blur. Try -D RADIUS=8.
#version 100
precision mediump float;

#ifndef RADIUS
#define RADIUS 3
#endif

uniform sampler2D image;
uniform vec2 direction, size;
uniform float sigma;
varying vec2 uv;

void main()
{
   vec4 sum = vec4(0.0);
   float total = 0.0;
   for (int i = -RADIUS; i <= RADIUS; i++) {
      float weight = exp(-float(i * i) / (2.0 * sigma * sigma));
      sum += weight * texture2D(image, uv + float(i) * direction / size);
      total += weight;
   }
   gl_FragColor = sum / total;
}
