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
varying vec4 v0;
uniform vec2 u0;
uniform vec4 u1;
uniform vec2 u2;
uniform vec2 u3;
void main() {
int picked = int(min(abs(u0.x) * 3.0, 2.5));
vec3 a0[3] = vec3[](u0.yyy, v0.wwz, vec3(0.060, -0.269, -0.608));
vec2 t0 = min(u0.xx, u0.yy);
vec3 t1 = sin(table[2 - picked].yyw);
vec4 t2 = inversesqrt(abs(a0[2 - picked].xyyx) + 1.0);
vec4 t3 = vec4(0.5);
vec3 t4 = (t0.xxx * 0.5 + t3.xxz * 0.5);
vec4 t5 = vec4(dot(t1.zy, a0[1].yy) * 0.5);
float t6 = float(0.5);
vec2 t7 = vec2(0.5);
float t8 = float(0.5);
float t9 = float(0.5);
vec2 t10 = vec2(0.5);
vec3 t11 = vec3(0.5);
float t12 = float(0.5);
vec4 t13 = step(v0.zzyz, vec4(v0.x, v0.z, v0.y, v0.x));
vec2 t14 = max(t4.xz, 0.0);
vec3 t15 = vec3(0.5);
for (int i0 = 1; i0 >= 0; i0--) {
if (t0.x >= t15.y + 0.125) {
if (t4.x >= u0.y + 0.125) {
t5.xw = log2(abs(vec2(t6)) + 1.0);
} else {
}
if (float(t12) < t14.y + 0.125) {
if (table[i0].z >= a0[i0].y + 0.125) { t1.xy = inversesqrt(abs(max(vec2(v0.z, v0.z), abs(t14.yx))) + 1.0); continue; }
t11.x = sin(log2(abs(t1.z) + 1.0));
t6 = clamp(u1.z, 0.0, 1.0);
} else {
}
if (u1.z < t5.w + 0.125) {
t13.zywx = (t3.y < t3.x + 0.125 ? u0.yyxx : (t4.z >= float(v0.z) + 0.125 ? t5.xwzw : u3.xxxy));
if (float(0.361) < t14.y + 0.125) { t11.xyz = (vec3(v0.w, v0.z, v0.x) * (turn * v0.yxw * 0.5).x - (u0.yxy * u0.x - vec3(t6))); break; }
}
} else {
}
t12 = mix(t0.y, (float(v0.x) * 0.5 + float(0.564) * 0.5), 0.25);
}
gl_FragColor = (t0.yyyy + t1.zxxz + t2.zwww + t3.zxwy + t4.yyzy + t5.xzzy + vec4(t6) + t7.xxyy + vec4(t8) + vec4(t9) + t10.yxyy + t11.xzxy + vec4(t12) + t13.xyzz + t14.yyyx + t15.xzzz) * 0.125 + 0.5;
}
