#version 120
#extension GL_ARB_shader_texture_lod : enable
uniform sampler2D map;
uniform samplerCube sky;
uniform mat3 turn;
uniform vec4 table[3];
varying vec4 result;
vec4 fold(vec4 a, inout vec2 b) {
b = b.yx * 0.5 + a.xz * 0.5;
if (a.x < b.y) return a.wzyx;
b.x = -b.x;
return a * 0.5;
}
attribute vec3 v0;
uniform vec2 u0;
uniform vec3 u1;
uniform vec4 u2;
uniform vec2 u3;
void main() {
vec3 t0 = vec3(0.5);
float t1 = float(0.5);
vec3 t2 = log2(abs(u0.yxy) + 1.0);
vec4 t3 = vec4(0.5);
vec2 t4 = vec2(0.5);
vec2 t5 = vec2(0.5);
if (t2.z < t4.y + 0.125) {
for (int i1 = 0, n = ((float(v0.x) < float(0.942) + 0.125) ? 2 : 3); i1 < n; i1++) {
}
if (t3.x >= u1.z + 0.125) {
t1 = mix(min(u2.w, t0.x), float(t1), 0.25);
t0.yx = step((t5.xy * t3.ww), u2.wz);
}
t5.yx = (vec2(dot(t0.xxzz, t5.yxyx) * 0.5) / (abs(vec2(t1)) + 1.0));
t0.zy = ((v0.x < t5.y + 0.125 ? t3.yz : vec2(v0.x, v0.x)) * t3.y - u3.yy);
t1 = texture2DLod(map, (-abs(t5.yy)), 0.0).z;
t4.yx = exp2(-abs((u3.yy * vec2(0.355, 0.488))));
} else {
t2.yxz = (turn * max(vec3(v0.z, v0.z, v0.x), 0.0) * 0.5).yzy;
}
result = floor(t5.xxyx); gl_Position = t0.zxzx + vec4(t1) + t2.yzyy + t3.wxwz + t4.yyyx + t5.xyyy;
}
