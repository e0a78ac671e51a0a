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
varying vec3 v0;
uniform vec4 u0;
uniform vec2 u1;
uniform vec3 u2;
uniform vec4 u3;
void main() {
int picked = int(min(abs(u2.x) * 3.0, 2.5));
float a0[3] = float[](v0.z, u0.y, u0.x);
float a1[3] = float[](u0.y, u0.x, v0.y);
vec4 t0 = (u0.wzww * u2.xzyy);
vec2 t1 = (t0.zy * u0.y - vec2(v0.y, v0.y));
if (t0.y < float(v0.x) + 0.125) {
for (int i1 = 0, n = ((t0.z >= t1.y + 0.125) ? 2 : 3); i1 < n; i1++) {
for (int i2 = 0, n = ((t1.y >= float(v0.z) + 0.125) ? 2 : 3); i2 < n; i2++) {
t0.wxzy = (-abs(t0.yzzy));
if (u3.w < t1.y + 0.125) { a0[picked] = (turn * min(t1.xyx, t1.xxy) * 0.5).x; continue; }
}
for (int i2 = 0, n = ((float(v0.y) >= t0.w + 0.125) ? 2 : 3); i2 < n; i2++) {
if (float(a0[1]) >= v0.y + 0.125) { a0[i2] = step(max(t0.y, 0.0), u1.y); continue; }
if (float(a0[i2]) < float(0.752) + 0.125) {
t1.x = (turn * (-abs(t0.xxz)) * 0.5).y;
a1[i1] = (t1.x * 0.5 + t1.x * 0.5);
t0.xzwy = min(t1.xxxy, t1.yxxy);
t0.yw = vec2(dot(t1.yyy, vec3(v0.y, v0.x, v0.y)) * 0.5);
t0.wzyx = max(t0.ywxw, 0.0);
} else {
t0.xzwy = vec4(dot((t0.zxw * table[i2].y - u2.yzy), (t0.yxy * t1.yyx)) * 0.5);
}
t1.yx = mix(t0.zy, t1.xx, 0.25);
}
}
if (table[picked].z >= float(0.074) + 0.125) {
a1[picked] = floor(float(0.422));
if (u1.y < float(v0.y) + 0.125) {
t0.zxwy = exp2(-abs(vec4(dot(t0.yyz, vec3(a1[2 - picked])) * 0.5)));
}
}
} else {
}
gl_FragColor = (t0.xyyx + t1.xxyy) * 0.125 + 0.5;
}
