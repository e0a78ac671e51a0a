/* Turns each point into its distance from the origin and its angle. */
kernel void to_polar(global float2 *points)
{
   size_t i = get_global_id(0);
   float2 point = points[i];
   points[i] = (float2)(hypot(point.x, point.y), atan2(point.y, point.x));
}
