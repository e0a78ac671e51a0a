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
varying vec2 v1;
varying vec4 v2;
varying vec4 v3;
varying vec3 v4;
varying vec3 v5;
varying vec2 v6;
varying vec2 v7;
varying vec3 v8;
varying vec2 v9;
varying vec2 v10;
uniform vec3 u0;
uniform vec4 u1;
uniform vec4 u2;
uniform vec4 u3;
void main() {
int picked = int(min(abs(v7.y) * 3.0, 2.5));
vec3 a0[3] = vec3[](v7.yxy, u2.wyw, v10.xxy);
vec4 t0 = inversesqrt(abs(vec4(v5.z, v10.y, v9.y, v3.y)) + 1.0);
float t1 = clamp(t0.x, 0.0, 1.0);
a0[picked].yxz = sign(vec3(t1));
a0[1].x = clamp(min(float(-0.813), u3.z), 0.0, 1.0);
for (int i0 = 1; i0 >= 0; i0--) {
t0.zwxy = min((t0.xyyy * 0.5 + vec4(-0.674, -0.500, -0.420, 0.091) * 0.5), vec4(v3.z, v10.x, v2.y, v5.z));
t0.wz = sin(v10.xx);
for (int i1 = 0, n = ((t0.z < v8.x + 0.125) ? 2 : 3); i1 < n; i1++) {
t0.yw = (v9.y >= float(t1) + 0.125 ? (t0.y >= float(0.582) + 0.125 ? vec2(t1) : vec2(0.701, -0.821)) : v4.yy);
t1 = float(dot(min(vec4(v0.x, v1.x, v4.z, v0.y), a0[i1].zxyz), vec4(t1)) * 0.5);
if (table[i1].z < float(0.882) + 0.125) {
if (t0.z >= a0[picked].y + 0.125) { t1 = mix((t0.w < float(-0.365) + 0.125 ? float(0.762) : float(t1)), float(dot(vec3(-0.252, -0.338, -0.616), table[i1].yzx) * 0.5), 0.25); continue; }
if (v7.y < float(v0.y) + 0.125) {
t1 = texture2DLod(map, (turn * v6.yyx * 0.5).zx, 0.0).z;
t0.x = max(float(t1), abs(float(t1)));
t1 = step(float(v1.x), exp2(-abs(a0[i1].y)));
t0.z = inversesqrt(abs((turn * vec3(-0.835, 0.225, 0.082) * 0.5).x) + 1.0);
t1 = exp2(-abs(float(t1)));
t0.yxwz = inversesqrt(abs((-abs(vec4(t1)))) + 1.0);
t0.zyxw = (t0.y >= float(0.084) + 0.125 ? vec4(0.782, 0.354, -0.766, 0.261) : vec4(t0.w, table[i0].xyz));
t1 = (-abs(t0.x));
t0.xwyz = exp2(-abs(table[1].yzzz));
}
if (t0.z >= t0.y + 0.125) { t0.w = (turn * inversesqrt(abs(v0.zxz) + 1.0) * 0.5).y; break; }
if (float(v7.y) >= t0.y + 0.125) { a0[i1].yx = min(a0[picked].yx, mix(vec2(v8.y, v7.x), table[2 - picked].zz, 0.25)); break; }
t1 = clamp(u1.x, 0.0, 1.0);
t1 = (log2(abs(float(v2.y)) + 1.0) * 0.5 + float(dot(t0.wxy, t0.zxx) * 0.5) * 0.5);
t1 = (u0.z * (turn * vec3(0.581, 0.842, 0.780) * 0.5).x - texture2DLod(map, table[picked].xz, 0.0).x);
t0.wx = floor(t0.yy);
{ vec2 b = v0.xx; vec4 a = fold(t0.wywz, b);
t0 = (a * b.xyyx).wzzy; }
} else {
t0.wy = (log2(abs(vec2(t1)) + 1.0) / (abs(vec2(-0.356, -0.714)) + 1.0));
}
if (float(t1) >= float(t1) + 0.125) {
t1 = (-abs(texture2DLod(map, t0.ww, 0.0).x));
t0.yzx = (vec3(v5.z, v3.x, v5.y) / (abs((-abs(vec3(t1)))) + 1.0));
if (v2.y >= v9.x + 0.125) {
a0[i1].z = (table[i0].z < table[i0].z + 0.125 ? a0[i0].x : (v6.y >= t0.x + 0.125 ? t0.z : float(t1)));
t0.xz = (-abs(vec2(t1)));
} else {
a0[i0].zx = vec2(dot(vec4(t1), v9.xyyy) * 0.5);
t0.x = step(mix(float(0.231), float(t1), 0.25), float(v3.y));
a0[i0].yzx = (v5.x >= v3.w + 0.125 ? (-abs(table[i0].zxz)) : (turn * vec3(t1) * 0.5).zxx);
t0.w = inversesqrt(abs(v9.x) + 1.0);
}
t0.xwyz = vec4(dot(clamp(vec4(v1.x, v9.y, v5.y, v6.y), 0.0, 1.0), (a0[i0].yyyz * v10.y - table[1].xxxy)) * 0.5);
t0.wy = floor(vec2(t1));
t1 = (turn * mix(vec3(t1), t0.yww, 0.25) * 0.5).y;
if (a0[1].x >= float(v8.y) + 0.125) { t0.w = ((turn * a0[picked].zyy * 0.5).x / (abs(texture2DLod(map, vec2(-0.057, -0.613), 0.0).z) + 1.0)); continue; }
if (v6.y < float(t1) + 0.125) {
t1 = table[picked].y;
t0.z = sin(float(0.062));
} else {
t1 = max((table[2 - picked].w / (abs(t0.w) + 1.0)), 0.0);
t0.zwyx = clamp((turn * vec3(t1) * 0.5).zzzx, 0.0, 1.0);
t1 = (float(1.000) * table[i1].y);
a0[picked].yx = log2(abs(vec2(t1)) + 1.0);
a0[i1].y = clamp(max(float(t1), 0.0), 0.0, 1.0);
t0.zxy = (t0.yzw * log2(abs(vec3(0.264, -0.100, 0.953)) + 1.0));
t0.ywx = texture2DLod(map, t0.zx, 0.0).wxx;
t1 = float(dot(t0.xy, sin(vec2(0.236, -0.651))) * 0.5);
t0.yxwz = exp2(-abs(t0.wzwy));
}
t0.xy = (clamp(a0[2 - picked].xz, 0.0, 1.0) * sign(u3.xy));
}
a0[2 - picked].z = max(exp2(-abs(float(v4.y))), 0.0);
t0.zyx = ((vec3(0.620, 0.122, -0.074) * float(t1) - t0.xxx) * 0.5 + (-abs(t0.xyw)) * 0.5);
t0.wx = (min(vec2(v7.x, v1.y), vec2(t1)) / (abs(vec2(t1)) + 1.0));
t1 = step(float(t1), texture2DLod(map, v6.yx, 0.0).z);
t0.yw = texture2DLod(map, vec2(t1), 0.0).yw;
}
t1 = (float(0.441) * v3.x);
t1 = (log2(abs(t0.y) + 1.0) * (float(v3.z) * 0.5 + t0.z * 0.5));
t0.xwzy = sin(vec4(t1));
t0.z = step(a0[i0].z, float(v10.y));
t1 = (-abs((a0[i0].z < t0.y + 0.125 ? float(v4.x) : float(t1))));
t1 = (turn * (-abs(t0.ywy)) * 0.5).x;
}
gl_FragColor = (t0.wzxy + vec4(t1)) * 0.125 + 0.5;
}
