/* Loads and stores by address: in uniform and storage blocks, push constants, shared memory, and
 * all that a kernel's pointers lead to. A boolean is a word that is true unless it is 0. */
#include "spirv/memory.h"

struct site {
   struct gir_bytes at; /* in a kernel, `bytes` is the address */
   struct spirv_packing packing;
   uint32_t lane_stride; /* in a column of a row-major matrix; otherwise 0 */
};

/* A block, or an array of them: whatever a binding and not an address chooses. */
static bool is_binding(const struct spirv_pointer *pointer)
{
   return pointer->kind == SPIRV_TO_GLOBAL ||
          (pointer->parent->pointee->kind == SPIRV_ARRAY && is_binding(pointer->parent));
}

static struct site find_root(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   struct spirv_global *global = pointer->globals;
   struct site site = { { global->mode }, spirv_packing_of(global->mode) };
   if (global->mode == GIR_MODE_SHARED) {
      spirv_declare_resources(r, global);
      site.at.offset = global->binding;
   } else {
      site.at.which = spirv_locate_resource(r, pointer, &site.at.indices);
   }
   return site;
}

static void advance(struct spirv_reader *r, struct site *site, const struct spirv_pointer *part,
                    uint32_t stride)
{
   struct gir_builder *b = r->b;
   if (spirv_has_known_index(part)) {
      site->at.offset += part->index * stride;
   } else if (spirv_is_kernel(r)) {
      struct gir_src index = spirv_src(r, spirv_value(r, part->index_id));
      index = spirv_resize(b, GIR_OP_i2i, r->address_bits, index);
      index = GIR_ALU(b, imul, index, gir_int_like(b, stride, index));
      site->at.bytes = GIR_ALU(b, iadd, site->at.bytes, index);
   } else {
      gir_advance_bytes(b, &site->at, spirv_index_of(r, part), stride);
   }
}

static struct site find_site(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   spirv_spend(r, 1);
   if (pointer->kind == SPIRV_TO_ADDRESS)
      return (struct site){ { .bytes = pointer->src }, spirv_packing_of(GIR_MODE_SHARED) };
   if (!spirv_is_kernel(r) &&
       (pointer->globals->mode == GIR_MODE_SHARED ? pointer->kind == SPIRV_TO_GLOBAL
                                                  : is_binding(pointer)))
      return find_root(r, pointer);

   struct site site = find_site(r, pointer->parent);
   const struct spirv_type *whole = pointer->parent->pointee;
   if (whole->kind == SPIRV_STRUCT) {
      site.at.offset += spirv_member_offset(r, whole, pointer->index, &site.packing);
   } else if (whole->kind == SPIRV_VECTOR) {
      advance(r, &site, pointer, site.lane_stride ? site.lane_stride : spirv_lane_bytes(whole));
   } else if (whole->kind == SPIRV_MATRIX && site.packing.is_row_major) {
      site.lane_stride = spirv_stride_of(r, whole, site.packing);
      advance(r, &site, pointer, spirv_lane_bytes(whole->element));
   } else {
      advance(r, &site, pointer, spirv_stride_of(r, whole, site.packing));
   }
   return site;
}

static struct site find_vector(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   if (pointer->globals->mode == GIR_MODE_COUNTER)
      spirv_invalid(r, "only an atomic can use a counter");

   struct site site = find_site(r, pointer);
   if ((site.at.offset | site.lane_stride) % GIR_MIN(spirv_lane_bytes(pointer->pointee), 4))
      spirv_invalid(r, "the offset of this member is not aligned");
   site.at.indices.access = pointer->access;
   return site;
}

struct gir_bytes spirv_locate(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   return find_vector(r, pointer).at;
}

struct gir_src spirv_address_of(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   struct gir_bytes at = find_site(r, pointer).at;
   return at.offset ? GIR_ALU(r->b, iadd, at.bytes, gir_int_like(r->b, at.offset, at.bytes))
                    : at.bytes;
}

static struct gir_indices kernel_indices(struct spirv_reader *r,
                                         const struct spirv_pointer *pointer)
{
   return (struct gir_indices){ .access = pointer->access,
                                .memory = spirv_memory_of(r, pointer->storage) };
}

static struct gir_src load_lanes(struct spirv_reader *r, const struct spirv_pointer *vector,
                                 unsigned bit_size)
{
   unsigned length = vector->pointee->length;
   if (spirv_is_kernel(r)) {
      struct gir_src address = spirv_address_of(r, vector);
      struct gir_indices indices = kernel_indices(r, vector);
      return gir_build_intrinsic(r->b, GIR_INTRINSIC_load_memory, length, bit_size, &address,
                                 &indices);
   }

   struct site site = find_vector(r, vector);
   if (!site.lane_stride)
      return gir_load_bytes(r->b, site.at, length, bit_size);

   struct gir_src lanes[GIR_MAX_SWIZZLE];
   for (unsigned i = 0; i < length; i++, site.at.offset += site.lane_stride)
      lanes[i] = gir_load_bytes(r->b, site.at, 1, bit_size);
   return gir_vec(r->b, lanes, length);
}

struct gir_src spirv_load_bytes(struct spirv_reader *r, const struct spirv_pointer *vector)
{
   struct gir_src src = load_lanes(r, vector, 8 * spirv_lane_bytes(vector->pointee));
   return vector->pointee->bit_size == 1 ? GIR_ALU(r->b, ine, src, gir_imm_int(r->b, 0)) : src;
}

void spirv_store_bytes(struct spirv_reader *r, const struct spirv_pointer *vector,
                       struct gir_src src)
{
   if (src.bit_size == 1)
      src = GIR_ALU(r->b, b2i, src);
   if (spirv_is_kernel(r)) {
      struct gir_src srcs[] = { src, spirv_address_of(r, vector) };
      struct gir_indices indices = kernel_indices(r, vector);
      gir_build_intrinsic(r->b, GIR_INTRINSIC_store_memory, 0, 0, srcs, &indices);
      return;
   }

   struct site site = find_vector(r, vector);
   if (!site.lane_stride)
      gir_store_bytes(r->b, site.at, src);
   for (unsigned i = 0; site.lane_stride && i < src.num_components; i++) {
      gir_store_bytes(r->b, site.at, gir_channel(src, i));
      site.at.offset += site.lane_stride;
   }
}

void spirv_read_array_length(struct spirv_reader *r)
{
   struct gir_builder *b = r->b;
   const struct spirv_pointer *block = spirv_pointer_at(r, 3);
   struct spirv_pointer array = spirv_to_part(r, block, spirv_word(r, 4));
   if (block->home != SPIRV_IN_BYTES || spirv_is_kernel(r) ||
       block->globals->mode != GIR_MODE_SSBO || array.pointee->kind != SPIRV_ARRAY)
      spirv_invalid(r, "only an array in a storage buffer has a length");

   struct site site = find_site(r, &array);
   struct gir_src size =
      gir_build_intrinsic(b, GIR_INTRINSIC_get_ssbo_size, 1, 32, &site.at.which, &site.at.indices);
   struct gir_src start = gir_imm_int(b, (int32_t)site.at.offset);
   size = GIR_ALU(b, umax, size, start);
   size = GIR_ALU(b, iadd, size, GIR_ALU(b, ineg, start));
   uint32_t stride = spirv_stride_of(r, array.pointee, site.packing);
   spirv_set_src(r, GIR_ALU(b, udiv, size, gir_imm_int(b, (int32_t)stride)));
}
