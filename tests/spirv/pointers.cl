typedef struct { char sign; float2 terms; } Curve;
constant short table[3] = { 5, 6, 7 };

static void step_on(int **at) { ++*at; }

kernel void run(global int *data, local uint8 *near, Curve curve)
{
   uchar bytes[5] = { 1, 2, 3, 4, 5 };
   int *at = data;
   for (size_t i = get_global_id(0); i < 3; i++) {
      switch (table[i]) {
      case 5: step_on(&at);
      case 7: bytes[i] = convert_uchar_sat(curve.terms.y); continue;
      }
      near[i] = clz(near[0]) + rotate(*at, 3);
   }
   atomic_add(data, bytes[*at] * curve.sign);
}
