// A tinted 2D sprite with a cut-out edge.
#version 100
precision mediump float;

uniform sampler2D atlas;
uniform vec4 tint;
uniform float cutoff;
varying vec2 uv;

void main()
{
   vec4 texel = texture2D(atlas, uv);
   if (texel.a < cutoff)
      discard;
   gl_FragColor = texel * tint;
}
