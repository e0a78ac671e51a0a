/* Every intrinsic: its name, the shapes of its result and sources (enum gir_operand_shape), its
 * properties and its indices. intrinsic.h expands this table.
 *
 * Inputs, outputs, uniforms and preamble results are arrays of slots of four 32-bit lanes, and a
 * load gives all four. Where there is a `range`, the last source is an offset that is added to
 * `base`. The builder moves a constant offset into `base`, and leaves 0 with a range of 1. */
#pragma once

#define GIR_AT(I) (I(base) | I(range))
#define GIR_IMAGE_AT(I) (GIR_AT(I) | I(access) | I(image_dim) | I(image_array) | I(format))

/* clang-format off */
#define GIR_INTRINSICS(OP, I) \
   /* Variables, and the slots that they are lowered to. */ \
   OP(load_deref,               '?', "?",     GIR_READ,       I(access)) /* deref */ \
   OP(store_deref,              '-', "??",    GIR_EFFECT,     I(write_mask) | I(access)) /* deref, value */ \
   OP(load_param,               '?', "",      GIR_INPUT,      I(base)) \
   OP(load_input,               '4', "",      GIR_INPUT,      I(base)) \
   OP(store_output,             '-', "s",     GIR_EFFECT,     I(base) | I(write_mask)) \
   OP(load_uniform,             '4', "",      GIR_PURE,       I(base) | I(convert)) \
   OP(load_uniform_indirect,    '4', "o",     GIR_PURE,       GIR_AT(I) | I(convert)) \
   OP(load_preamble,            '4', "",      GIR_PURE,       I(base)) \
   OP(store_preamble,           '-', "s",     GIR_EFFECT,     I(base) | I(write_mask)) \
   /* System values. */ \
   OP(load_frag_coord,          '4', "",      GIR_INPUT,      0) /* x, y, depth, 1/w */ \
   OP(load_window_position,     '4', "",      GIR_INPUT,      0) /* the same, with w itself */ \
   OP(load_front_face,          'b', "",      GIR_INPUT,      0) /* or 1.0 or 0.0, at 32 bits */ \
   OP(load_point_coord,         '2', "",      GIR_INPUT,      0) \
   OP(load_vertex_id,           '1', "",      GIR_INPUT,      0) \
   OP(load_instance_id,         '1', "",      GIR_INPUT,      0) \
   /* These end the invocation, but are no jumps: the block goes on. */ \
   OP(discard,                  '-', "",      GIR_EFFECT,     0) \
   OP(discard_if,               '-', "b",     GIR_EFFECT,     0) \
   /* Registers. The sources are the declaration, any value, and any offset. */ \
   OP(decl_reg,                 '1', "",      GIR_READ,       I(num_components) | I(bit_size) | I(num_array_elems)) \
   OP(load_reg,                 '?', "?",     GIR_READ,       I(base)) \
   OP(load_reg_indirect,        '?', "?o",    GIR_READ,       I(base)) \
   OP(store_reg,                '-', "??",    GIR_EFFECT,     I(base) | I(write_mask)) \
   OP(store_reg_indirect,       '-', "??o",   GIR_EFFECT,     I(base) | I(write_mask)) \
   /* GPUs that have only floats have none of the rest. First, more inputs and outputs. */ \
   OP(load_input_indirect,      '4', "o",     GIR_INPUT,      GIR_AT(I)) \
   OP(load_per_vertex_input,    '4', "1o",    GIR_INPUT,      GIR_AT(I)) /* vertex */ \
   OP(load_input_at_centroid,   '4', "o",     GIR_INPUT,      GIR_AT(I)) \
   OP(load_input_at_sample,     '4', "1o",    GIR_INPUT,      GIR_AT(I)) /* sample */ \
   OP(load_input_at_offset,     '4', "2o",    GIR_INPUT,      GIR_AT(I)) /* from the pixel's centre */ \
   OP(store_output_indirect,    '-', "so",    GIR_OUT_EFFECT, GIR_AT(I) | I(write_mask)) \
   OP(store_per_vertex_output,  '-', "s1o",   GIR_OUT_EFFECT, GIR_AT(I) | I(write_mask)) /* value, vertex */ \
   OP(load_output,              '4', "o",     GIR_OUT_READ,   GIR_AT(I)) \
   OP(load_per_vertex_output,   '4', "1o",    GIR_OUT_READ,   GIR_AT(I)) /* vertex */ \
   OP(load_framebuffer,         '4', "",      GIR_INPUT,      I(base)) /* the colour under an output */ \
   /* More system values. */ \
   OP(load_vertex_id_zero_base, '1', "",      GIR_INPUT,      0) \
   OP(load_base_vertex,         '1', "",      GIR_INPUT,      0) \
   OP(load_base_instance,       '1', "",      GIR_INPUT,      0) \
   OP(load_draw_id,             '1', "",      GIR_INPUT,      0) \
   OP(load_primitive_id,        '1', "",      GIR_INPUT,      0) \
   OP(load_invocation_id,       '1', "",      GIR_INPUT,      0) \
   OP(load_patch_vertices_in,   '1', "",      GIR_INPUT,      0) \
   OP(load_tess_coord,          '3', "",      GIR_INPUT,      0) \
   OP(load_tess_level_outer,    '4', "",      GIR_INPUT,      0) \
   OP(load_tess_level_inner,    '2', "",      GIR_INPUT,      0) \
   OP(load_sample_id,           '1', "",      GIR_INPUT,      0) \
   OP(load_sample_pos,          '2', "",      GIR_INPUT,      0) \
   OP(load_sample_mask_in,      '1', "",      GIR_INPUT,      0) \
   OP(load_helper_invocation,   'b', "",      GIR_INPUT,      0) /* as it was at the start */ \
   OP(load_local_invocation_id, '3', "",      GIR_INPUT,      0) \
   OP(load_workgroup_id,        '3', "",      GIR_INPUT,      0) \
   OP(load_workgroup_size,      '3', "",      GIR_INPUT,      0) \
   OP(load_num_workgroups,      '3', "",      GIR_INPUT,      0) \
   OP(load_work_dim,            '1', "",      GIR_INPUT,      0) \
   OP(load_subgroup_size,       '1', "",      GIR_INPUT,      0) \
   OP(load_subgroup_invocation, '1', "",      GIR_INPUT,      0) \
   OP(load_subgroup_eq_mask,    '2', "",      GIR_INPUT,      0) /* the low word first */ \
   OP(load_subgroup_ge_mask,    '2', "",      GIR_INPUT,      0) \
   OP(load_subgroup_gt_mask,    '2', "",      GIR_INPUT,      0) \
   OP(load_subgroup_le_mask,    '2', "",      GIR_INPUT,      0) \
   OP(load_subgroup_lt_mask,    '2', "",      GIR_INPUT,      0) \
   /* The invocation as a whole. */ \
   OP(demote,                   '-', "",      GIR_EFFECT,     0) /* it goes on, as a helper */ \
   OP(is_helper_invocation,     'b', "",      GIR_READ,       0) \
   OP(emit_vertex,              '-', "",      GIR_OUT_EFFECT, I(stream)) /* leaves the outputs undefined */ \
   OP(end_primitive,            '-', "",      GIR_EFFECT,     I(stream)) \
   OP(control_barrier,          '-', "",      GIR_EFFECT,     0) /* for the workgroup or patch */ \
   OP(memory_barrier,           '-', "",      GIR_EFFECT,     I(memory)) \
   OP(shader_clock,             '2', "",      GIR_READ,       0) /* the low word first */ \
   /* These read the other active invocations of the subgroup. */ \
   OP(vote_any,                 'b', "b",     GIR_READ,       0) \
   OP(vote_all,                 'b', "b",     GIR_READ,       0) \
   OP(vote_ieq,                 'b', "b",     GIR_READ,       0) \
   OP(ballot,                   '2', "b",     GIR_READ,       0) /* the low word first */ \
   OP(read_first_invocation,    'n', "n",     GIR_READ,       0) \
   OP(read_invocation,          'n', "n1",    GIR_READ,       0) /* value, invocation */ \
   /* Buffers. The address, in bytes, follows any stored value. An atomic gives the old word. \
    * Its data follows the address, and a swap first has the word to compare with. */ \
   OP(load_ubo_vec4,            '4', "1o",    GIR_PURE,       GIR_AT(I)) /* this address is in slots */ \
   OP(load_ubo,                 'n', "1o",    GIR_PURE,       GIR_AT(I)) \
   OP(load_ssbo,                'n', "1o",    GIR_READ,       GIR_AT(I) | I(access)) \
   OP(store_ssbo,               '-', "s1o",   GIR_EFFECT,     GIR_AT(I) | I(write_mask) | I(access)) \
   OP(ssbo_atomic,              '1', "11o",   GIR_ATOMIC,     GIR_AT(I) | I(access) | I(atomic_op)) \
   OP(ssbo_atomic_swap,         '1', "111o",  GIR_ATOMIC,     GIR_AT(I) | I(access)) \
   OP(get_ssbo_size,            '1', "o",     GIR_PURE,       GIR_AT(I)) /* in bytes */ \
   OP(load_shared,              'n', "1",     GIR_READ,       I(access)) \
   OP(store_shared,             '-', "s1",    GIR_EFFECT,     I(write_mask) | I(access)) \
   OP(shared_atomic,            '1', "11",    GIR_ATOMIC,     I(access) | I(atomic_op)) \
   OP(shared_atomic_swap,       '1', "111",   GIR_ATOMIC,     I(access)) \
   /* Counters have no address: `base` and the offset name a word of their binding. */ \
   OP(load_counter,             '1', "o",     GIR_READ,       GIR_AT(I) | I(binding)) \
   OP(counter_atomic,           '1', "1o",    GIR_ATOMIC,     GIR_AT(I) | I(binding) | I(atomic_op)) \
   OP(counter_atomic_swap,      '1', "11o",   GIR_ATOMIC,     GIR_AT(I) | I(binding)) \
   /* An image's address is a coordinate and then a sample, which only GIR_DIM_MS reads. */ \
   OP(image_load,               '4', "n1o",   GIR_READ,       GIR_IMAGE_AT(I)) \
   OP(image_store,              '-', "4n1o",  GIR_EFFECT,     GIR_IMAGE_AT(I)) \
   OP(image_atomic,             '1', "n11o",  GIR_ATOMIC,     GIR_IMAGE_AT(I) | I(atomic_op)) \
   OP(image_atomic_swap,        '1', "n111o", GIR_ATOMIC,     GIR_IMAGE_AT(I)) \
   OP(image_size,               '3', "o",     GIR_PURE,       GIR_IMAGE_AT(I)) /* and then the layers */ \
   OP(image_samples,            '1', "o",     GIR_PURE,       GIR_IMAGE_AT(I)) \
   /* A kernel's pointers are integers of 32 or 64 bits, which count bytes from one of these three. \
    * A variable that has an address is an array of words, or of slots if it is a uniform. */ \
   OP(deref_address,            '?', "?",     GIR_PURE,       0) /* the variable */ \
   OP(ssbo_address,             '?', "",      GIR_PURE,       I(base)) \
   OP(shared_address,           '?', "",      GIR_PURE,       0) \
   /* These take any shape but booleans. An address outside the kinds of `memory` is undefined. */ \
   OP(load_memory,              '?', "o",     GIR_READ,       I(access) | I(memory)) \
   OP(store_memory,             '-', "?o",    GIR_EFFECT,     I(access) | I(memory)) /* value, address */ \
   OP(memory_atomic,            '1', "o1",    GIR_ATOMIC,     I(access) | I(memory) | I(atomic_op)) \
   OP(memory_atomic_swap,       '1', "o11",   GIR_ATOMIC,     I(access) | I(memory))
/* clang-format on */
