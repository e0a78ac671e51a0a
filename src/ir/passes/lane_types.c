/* One sweep and a union-find: the facts of a class are the union of those of its lanes. */
#include "ir/passes/lane_types.h"

#include "ir/live.h"

struct gir_lane_node {
   uint32_t parent; /* itself for the root, which has the facts */
   uint32_t size;
   uint8_t facts;
};

enum { ANY_NUMBER = GIR_NOT_MASK | GIR_NOT_BOOLEAN };

static bool is_bitwise(const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_ALU && (instr->op == GIR_OP_iand || instr->op == GIR_OP_ior ||
                                           instr->op == GIR_OP_ixor || instr->op == GIR_OP_inot);
}

static bool passes_values_on(const struct gir_instr *instr)
{
   return instr->bit_size > 1 && (instr->type == GIR_INSTR_PHI || gir_is_alu(instr, GIR_OP_bcsel) ||
                                  gir_is_alu(instr, GIR_OP_mov) || is_bitwise(instr));
}

static bool is_constant_lane(const struct gir_impl *impl, struct gir_src src, unsigned lane,
                             uint64_t *bits)
{
   src = gir_chase_lane(impl, src, lane);
   *bits = gir_is_const(impl, src) ? gir_const_bits(impl, src, 0) : 0;
   return gir_is_const(impl, src);
}

unsigned gir_variable_operand(const struct gir_impl *impl, const struct gir_instr *instr,
                              unsigned lane)
{
   uint64_t bits;
   return instr->num_srcs > 1 && is_constant_lane(impl, gir_srcs(impl, instr)[0], lane, &bits) &&
          !is_constant_lane(impl, gir_srcs(impl, instr)[1], lane, &bits);
}

unsigned gir_low_bits_kept(const struct gir_impl *impl, const struct gir_instr *instr,
                           unsigned lane)
{
   uint64_t bits;
   if (!gir_is_alu(instr, GIR_OP_iand))
      return 0;
   struct gir_src mask = gir_srcs(impl, instr)[!gir_variable_operand(impl, instr, lane)];
   return is_constant_lane(impl, mask, lane, &bits) && bits < UINT32_MAX && !(bits & (bits + 1))
             ? gir_bit_width(bits)
             : 0;
}

static enum gir_use tex_src_use(const struct gir_impl *impl, const struct gir_instr *instr,
                                unsigned index)
{
   uint32_t kinds = gir_words(impl, instr)[GIR_TEX_WORD_SRC_MASK];
   return index < gir_count_bits(kinds & gir_mask(GIR_TEX_SRC_offset)) ? GIR_USE_FLOAT
                                                                       : GIR_USE_INT;
}

enum gir_use gir_src_use(const struct gir_impl *impl, const struct gir_instr *instr, unsigned index,
                         unsigned lane)
{
   if (instr->type == GIR_INSTR_TEX)
      return tex_src_use(impl, instr, index);
   if (instr->type != GIR_INSTR_ALU)
      return gir_is_uniform_load(instr) ? GIR_USE_INT : GIR_USE_FLOAT;
   if (gir_op_infos[instr->op].src_types[index] == GIR_FLOAT)
      return GIR_USE_FLOAT;

   uint64_t other;
   bool is_equality = instr->op == GIR_OP_ieq || instr->op == GIR_OP_ine;
   return is_equality && is_constant_lane(impl, gir_srcs(impl, instr)[!index], lane, &other) &&
                !other
             ? GIR_USE_TRUTH
             : GIR_USE_INT;
}

/* The facts of a lane that is in no class. */
static unsigned own_facts(const struct gir_lane_types *types, struct gir_src lane)
{
   const struct gir_instr *instr = gir_instr(types->impl, lane.def);
   switch (instr->type) {
   case GIR_INSTR_UNDEF: return 0;
   case GIR_INSTR_CONST: {
      int64_t bits = gir_const_int(types->impl, lane, 0);
      return bits == 0 || bits == -1 ? 0 : bits == gir_float_bits(1) ? GIR_NOT_MASK : ANY_NUMBER;
   }
   case GIR_INSTR_ALU:
      if (instr->op == GIR_OP_b2mask)
         return GIR_MADE_AS_INT;
      if (instr->op == GIR_OP_b2f)
         return GIR_MADE_AS_FLOAT | GIR_NOT_MASK;
      return ANY_NUMBER | (gir_op_infos[instr->op].result_type == GIR_FLOAT ? GIR_MADE_AS_FLOAT
                                                                            : GIR_MADE_AS_INT);
   default:
      /* GLSL 1.20 has no bitwise operators, so where Mesa applies one to a uniform, that is a
       * boolean. */
      if (gir_is_uniform_load(instr))
         return types->untyped_uniforms ? 0 : ANY_NUMBER;
      return ANY_NUMBER | (gir_is_id_load(instr) ? GIR_MADE_AS_INT : GIR_MADE_AS_FLOAT);
   }
}

/* Of a single lane; NULL if it is in no class. */
static struct gir_lane_node *class_of(const struct gir_lane_types *types, struct gir_src lane)
{
   if (!types->first_node[lane.def])
      return NULL;

   struct gir_lane_node *nodes = types->nodes.items;
   uint32_t node = types->first_node[lane.def] + lane.swizzle;
   while (nodes[node].parent != node)
      node = nodes[node].parent = nodes[nodes[node].parent].parent;
   return &nodes[node];
}

unsigned gir_lane_facts(const struct gir_lane_types *types, struct gir_src src, unsigned lane)
{
   src = gir_chase_lane(types->impl, src, lane);
   const struct gir_lane_node *root = class_of(types, src);
   return root ? root->facts : own_facts(types, src);
}

/* The complement of a mask depends only on its truth. */
static bool needs_integer(unsigned facts)
{
   return facts & GIR_READ_AS_INT ||
          (facts & GIR_COMPLEMENTED && facts & (GIR_NOT_MASK | GIR_READ_AS_FLOAT));
}

enum gir_use gir_lane_use(const struct gir_lane_types *types, gir_def def, unsigned lane)
{
   unsigned facts = gir_lane_facts(types, gir_whole(types->impl, def), lane);
   return facts & GIR_READ_AS_FLOAT ? GIR_USE_FLOAT
          : needs_integer(facts)    ? GIR_USE_INT
                                    : GIR_USE_TRUTH;
}

static bool check_facts(const struct gir_lane_types *types, const struct gir_instr *user,
                        unsigned facts)
{
   const char *problem = NULL;
   if (needs_integer(facts) && facts & (GIR_MADE_AS_FLOAT | GIR_READ_AS_FLOAT))
      problem = "the bits of a float as an integer";
   else if (facts & GIR_READ_AS_FLOAT && facts & GIR_MADE_AS_INT)
      problem = "the bits of an integer as a float";
   return !problem || gir_fail(types->shader->diag, gir_place_of(types->shader, user->loc),
                               GALLITE_ERROR_UNSUPPORTED,
                               "this GPU has only floats, and cannot read %s", problem);
}

static bool note_use(struct gir_lane_types *types, const struct gir_instr *user,
                     struct gir_src lane, enum gir_use use)
{
   unsigned fact = use == GIR_USE_FLOAT ? GIR_READ_AS_FLOAT
                   : use == GIR_USE_INT ? GIR_READ_AS_INT
                                        : 0;
   struct gir_lane_node *root = class_of(types, lane);
   if (root)
      root->facts |= fact;
   return check_facts(types, user, root ? root->facts : own_facts(types, lane) | fact);
}

static bool join(struct gir_lane_types *types, const struct gir_instr *user, struct gir_src result,
                 struct gir_src lane)
{
   struct gir_lane_node *into = class_of(types, result), *from = class_of(types, lane);
   unsigned facts = into->facts | (from ? from->facts : own_facts(types, lane));
   if (from && from != into) {
      struct gir_lane_node *larger = from->size > into->size ? from : into;
      larger->size = into->size + from->size;
      into->parent = from->parent = larger->parent;
      into = larger;
   }
   into->facts = facts;
   return check_facts(types, user, facts);
}

static bool visit_passing_lane(struct gir_lane_types *types, gir_def def, unsigned lane)
{
   const struct gir_impl *impl = types->impl;
   const struct gir_instr *instr = gir_instr(impl, def);
   const struct gir_src *srcs = gir_srcs(impl, instr);
   struct gir_src result = gir_channel(gir_whole(impl, def), lane);
   unsigned first = gir_is_alu(instr, GIR_OP_bcsel), end = instr->num_srcs;

   if (gir_is_alu(instr, GIR_OP_inot))
      class_of(types, result)->facts |= GIR_COMPLEMENTED;
   if (gir_is_alu(instr, GIR_OP_iand)) {
      uint64_t bits;
      unsigned variable = gir_variable_operand(impl, instr, lane);
      if (gir_low_bits_kept(impl, instr, lane)) {
         class_of(types, result)->facts |= GIR_MADE_AS_INT | ANY_NUMBER;
         return note_use(types, instr, gir_chase_lane(impl, srcs[variable], lane), GIR_USE_INT) &&
                note_use(types, instr, result, GIR_USE_INT);
      }

      /* A mask selects the constant, and need not have its type. */
      if (is_constant_lane(impl, srcs[!variable], lane, &bits) &&
          !is_constant_lane(impl, srcs[variable], lane, &bits)) {
         first = !variable;
         end = first + 1;
      }
   }

   for (unsigned i = first; i < end; i++) {
      if (!join(types, instr, result, gir_chase_lane(impl, srcs[i], lane)))
         return false;
   }
   return true;
}

static bool visit(struct gir_lane_types *types, gir_def def, unsigned live)
{
   const struct gir_impl *impl = types->impl;
   const struct gir_instr *instr = gir_instr(impl, def);
   if (types->first_node[def]) {
      gir_for_each_bit (lane, live) {
         if (!visit_passing_lane(types, def, lane))
            return false;
      }
      return true;
   }

   for (unsigned i = 0; i < instr->num_srcs && !gir_is_alu(instr, GIR_OP_vec); i++) {
      struct gir_src src = gir_srcs(impl, instr)[i];
      const struct gir_instr *maker = gir_instr(impl, src.def);
      bool plainly_float = instr->type == GIR_INSTR_ALU && !gir_op_infos[instr->op].uses_integers &&
                           !types->first_node[src.def] && !gir_is_alu(maker, GIR_OP_vec) &&
                           !(own_facts(types, src) & GIR_MADE_AS_INT);
      if (src.bit_size == 1 || plainly_float)
         continue;

      gir_for_each_bit (lane, gir_src_lanes_needed(impl, instr, i, live)) {
         if (!note_use(types, instr, gir_chase_lane(impl, src, lane),
                       gir_src_use(impl, instr, i, lane)))
            return false;
      }
   }
   return true;
}

static bool names_a_uniform(const struct gir_shader *shader)
{
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      if (shader->variables.items[i].mode == GIR_MODE_UNIFORM && shader->variables.items[i].name)
         return true;
   }
   return false;
}

bool gir_infer_lane_types(struct gir_lane_types *types, const struct gir_rewriter *rw)
{
   const struct gir_shader *shader = rw->b->shader;
   const struct gir_impl *impl = rw->old;
   *types =
      (struct gir_lane_types){ shader, impl, GIR_NEW(shader->arena, uint32_t, impl->instrs.count),
                               .untyped_uniforms = !names_a_uniform(shader) };

   /* Node 0 stands for none. A loop's phi reads later defs, so all nodes are made first. */
   *GIR_PUSH(shader->arena, types->nodes) = (struct gir_lane_node){ 0 };
   gir_for_each_def (def, impl) {
      if (!rw->live[def] || !passes_values_on(gir_instr(impl, def)))
         continue;
      types->first_node[def] = types->nodes.count;
      for (unsigned lane = 0; lane < gir_instr(impl, def)->num_components; lane++) {
         struct gir_lane_node node = { types->nodes.count, 1 };
         *GIR_PUSH(shader->arena, types->nodes) = node;
      }
   }

   gir_for_each_def (def, impl) {
      if (rw->live[def] && !visit(types, def, rw->live[def]))
         return false;
   }
   return true;
}
