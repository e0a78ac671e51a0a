// Text from a signed distance field, with an outline, antialiased at any scale.
#version 100
#extension GL_OES_standard_derivatives : enable
precision mediump float;

uniform sampler2D glyphs;
uniform vec4 fill, outline;
uniform float outline_width;
varying vec2 uv;

float coverage(float field, float edge, float blur)
{
   return smoothstep(edge - blur, edge + blur, field);
}

void main()
{
   float field = texture2D(glyphs, uv).a;
   float blur = 0.7 * fwidth(field) + 0.01;
   vec4 color = mix(outline, fill, coverage(field, 0.5, blur));
   gl_FragColor = color * coverage(field, 0.5 - outline_width, blur);
}
