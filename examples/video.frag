// A video frame in NV12 to RGB, by BT.709 with limited range, and the player's picture controls.
#version 100
precision mediump float;

uniform sampler2D luma, chroma;
uniform float brightness, contrast, saturation;
varying vec2 uv;

const mat3 to_rgb = mat3(1.164, 1.164, 1.164,
                         0.0, -0.213, 2.112,
                         1.793, -0.533, 0.0);

void main()
{
   float y = (texture2D(luma, uv).r - 16.0 / 255.0) * contrast + brightness;
   vec2 cbcr = (texture2D(chroma, uv).ra - 0.5) * (contrast * saturation);
   gl_FragColor = vec4(to_rgb * vec3(y, cbcr), 1.0);
}
