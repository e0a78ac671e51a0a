/* Inputs, outputs and system values. A slot finds its element by the meaning of its variable. */
#include "dxil_tess/select/selector.h"
#include "dxil_tess/tess/outputs.h"

enum { MAX_TARGETS = 8, SUBPIXEL_STEPS = 16 };

/* The way to some slots. */
struct port {
   enum gir_mode mode;
   dxil_signature *signature;
   enum dxil_op op;
   bc_value last_args[2];
};

static bool in_stage(const struct dxil_selector *s, enum gir_stage stage)
{
   return s->shader->stage == stage;
}

static bc_value transfer(struct dxil_selector *s, const struct port *port, struct dxil_site site,
                         struct gir_src offset)
{
   struct dxil_element *element = site.element;
   bool is_float = element->shape.scalar == GIR_FLOAT;
   element->used |= 1u << site.column;
   element->indexed |= offset.num_components ? 1u << site.column : 0;

   bc_value args[] = { dxil_int(s, element - port->signature->items),
                       dxil_read_index(s, site.row, offset), dxil_byte(s, site.column),
                       port->last_args[0], port->last_args[1] };
   enum dxil_op op = port->op;
   if (op == DXIL_OP_StoreOutput || op == DXIL_OP_StorePatchConstant) {
      element->stored |= 1u << (dxil_holds_levels(element) ? site.row : site.column);
      args[3] = dxil_as(s, is_float, args[3]);
   } else if (in_stage(s, GIR_STAGE_FRAGMENT) && element->interpolation == DXIL_FLAT) {
      op = DXIL_OP_LoadInput;
      args[3] = BC_NO_VALUE;
   }
   return dxil_call(s, op, dxil_scalar(is_float, 32), args, GIR_COUNT_OF(args));
}

static const struct gir_variable *variable_at(const struct dxil_selector *s, enum gir_mode mode,
                                              uint32_t slot)
{
   const struct gir_variable *variable = gir_variable_at(s->shader, mode, slot);
   if (!variable)
      dxil_refuse(s, "%s slot %u needs a declaration, to have a place in the signature",
                  mode == GIR_MODE_INPUT ? "input" : "output", slot);
   return variable;
}

static struct dxil_site site_of(const struct dxil_selector *s, const struct port *port,
                                uint32_t slot, unsigned lane)
{
   const struct gir_variable *variable = variable_at(s, port->mode, slot);
   return variable ? dxil_find_site(port->signature, dxil_meaning_of(variable, slot, lane))
                   : (struct dxil_site){ 0 };
}

/* ---- System values ---- */

static bc_value load_own(struct dxil_selector *s, enum dxil_system_value system, unsigned column)
{
   const struct port port = { GIR_MODE_INPUT, &s->program->inputs, DXIL_OP_LoadInput };
   struct dxil_site site = { dxil_own_element(s->shader, port.signature, system, 0), 0, column };
   return transfer(s, &port, site, GIR_NO_SRC);
}

static bc_value load_primitive_id(struct dxil_selector *s)
{
   return in_stage(s, GIR_STAGE_FRAGMENT) ? load_own(s, DXIL_SV_PrimitiveID, 0)
                                          : dxil_call(s, DXIL_OP_PrimitiveID, BC_I32, NULL, 0);
}

/* Its element only makes the shader run for each sample. */
static bc_value load_sample_id(struct dxil_selector *s)
{
   dxil_own_element(s->shader, &s->program->inputs, DXIL_SV_SampleIndex, 0);
   return dxil_call(s, DXIL_OP_SampleIndex, BC_I32, NULL, 0);
}

static bc_value load_window_position(struct dxil_selector *s, unsigned lane)
{
   bc_value value = load_own(s, DXIL_SV_Position, lane);
   if (lane != 1 || !s->shader->info[GIR_INFO_origin_lower_left])
      return value;
   return bc_binary(s->m, BC_SUB, dxil_load_driver_value(s, DXIL_FRAMEBUFFER_HEIGHT, true), value,
                    false);
}

static bc_value load_of_pixel(struct dxil_selector *s, unsigned lane)
{
   bc_value x;
   switch (s->instr->op) {
   case GIR_INTRINSIC_load_window_position: return load_window_position(s, lane);
   case GIR_INTRINSIC_load_front_face:
      x = DXIL_ALU(s, ine, load_own(s, DXIL_SV_IsFrontFace, 0), dxil_int(s, 0));
      return s->instr->bit_size == 1 ? x : DXIL_ALU(s, b2f, x);
   case GIR_INTRINSIC_load_sample_id: return load_sample_id(s);
   case GIR_INTRINSIC_load_sample_pos:
      x = DXIL_CALL(s, RenderTargetGetSamplePosition, BC_VOID, load_sample_id(s));
      x = bc_extract(s->m, x, lane);
      return DXIL_ALU(s, fadd, x, dxil_number_like(s, 0.5, x));
   case GIR_INTRINSIC_load_sample_mask_in: return dxil_call(s, DXIL_OP_Coverage, BC_I32, NULL, 0);
   default: return BC_NO_VALUE;
   }
}

static bc_value load_level(struct dxil_selector *s, enum gir_semantic semantic, unsigned lane)
{
   const struct port port = { GIR_MODE_INPUT, &s->program->patch_constants,
                              DXIL_OP_LoadPatchConstant };
   struct dxil_site site =
      dxil_find_site(port.signature, (struct dxil_meaning){ semantic, 0, lane });
   return site.element ? transfer(s, &port, site, GIR_NO_SRC) : dxil_int(s, 0);
}

static bc_value load_of_domain(struct dxil_selector *s, unsigned lane)
{
   switch (s->instr->op) {
   case GIR_INTRINSIC_load_tess_coord:
      return lane == 2 && s->program->patch.domain != DXIL_TRIANGLES
                ? dxil_int(s, 0)
                : DXIL_CALL(s, DomainLocation, BC_F32, dxil_byte(s, lane));
   case GIR_INTRINSIC_load_tess_level_outer:
      return load_level(s, GIR_SEMANTIC_TESS_LEVEL_OUTER, lane);
   case GIR_INTRINSIC_load_tess_level_inner:
      return load_level(s, GIR_SEMANTIC_TESS_LEVEL_INNER, lane);
   default: return BC_NO_VALUE;
   }
}

/* BC_NO_VALUE if the stage has no such thing. */
static bc_value load_system_value(struct dxil_selector *s, unsigned lane)
{
   enum gir_intrinsic op = s->instr->op;
   enum dxil_driver_value word = dxil_driver_value_of(s->shader, s->instr);
   if (word != DXIL_DRIVER_WORDS && op != GIR_INTRINSIC_load_window_position)
      return dxil_load_driver_value(s, word + lane, word < DXIL_BASE_VERTEX);
   if (op == GIR_INTRINSIC_load_primitive_id && !in_stage(s, GIR_STAGE_VERTEX))
      return load_primitive_id(s);

   switch (s->shader->stage) {
   case GIR_STAGE_VERTEX:
      return op == GIR_INTRINSIC_load_vertex_id_zero_base ? load_own(s, DXIL_SV_VertexID, 0)
             : op == GIR_INTRINSIC_load_instance_id       ? load_own(s, DXIL_SV_InstanceID, 0)
                                                          : BC_NO_VALUE;
   case GIR_STAGE_TESS_CTRL:
      return op == GIR_INTRINSIC_load_invocation_id
                ? dxil_call(s, DXIL_OP_OutputControlPointID, BC_I32, NULL, 0)
                : BC_NO_VALUE;
   case GIR_STAGE_TESS_EVAL: return load_of_domain(s, lane);
   default: return load_of_pixel(s, lane);
   }
}

/* ---- Slots ---- */

static bc_value load_one(struct dxil_selector *s, const struct port *port, uint32_t slot,
                         unsigned lane)
{
   const struct gir_variable *variable = variable_at(s, port->mode, slot);
   if (variable && port->mode == GIR_MODE_INPUT &&
       variable->semantic == GIR_SEMANTIC_PRIMITIVE_ID && !in_stage(s, GIR_STAGE_VERTEX))
      return load_primitive_id(s);

   struct dxil_site site = site_of(s, port, slot, lane);
   return site.element ? transfer(s, port, site, GIR_NO_SRC) : dxil_int(s, 0);
}

/* A variable row must stay within one element. */
static bc_value load_lane(struct dxil_selector *s, const struct port *port,
                          const struct dxil_access *access, unsigned lane)
{
   if (access->range > 1) {
      struct dxil_site site = site_of(s, port, access->base, lane);
      struct dxil_site last = site_of(s, port, access->base + access->range - 1, lane);
      if (site.element && last.element == site.element && last.row == site.row + access->range - 1)
         return transfer(s, port, site, access->offset);
   }

   bc_value value = load_one(s, port, access->base, lane);
   for (uint32_t i = 1; i < access->range && !s->shader->diag->error; i++) {
      bc_value chosen = DXIL_ALU(s, ieq, dxil_read_index(s, 0, access->offset), dxil_int(s, i));
      value = DXIL_ALU(s, bcsel, chosen, load_one(s, port, access->base + i, lane), value);
   }
   return value;
}

static bool load(struct dxil_selector *s, struct port port)
{
   struct dxil_access access = dxil_access_of(s->impl, s->instr);
   gir_for_each_bit (lane, s->live)
      s->result[lane] = load_lane(s, &port, &access, lane);
   return true;
}

/* The validator refuses a constant beyond the patch, where GL only leaves the value undefined. */
static bool load_point(struct dxil_selector *s, struct port port, uint32_t num_points)
{
   bc_value vertex = dxil_read_int(s, dxil_src(s, 0), 0);
   bool is_beyond = bc_is_constant(s->m, vertex) && bc_constant_bits(s->m, vertex) >= num_points;
   port.last_args[0] = is_beyond ? dxil_int(s, 0) : vertex;
   return num_points && load(s, port);
}

static bool load_elsewhere_in_pixel(struct dxil_selector *s)
{
   struct port port = { GIR_MODE_INPUT, &s->program->inputs, DXIL_OP_EvalCentroid };
   if (s->instr->op == GIR_INTRINSIC_load_input_at_sample) {
      port.op = DXIL_OP_EvalSampleIndex;
      port.last_args[0] = dxil_read_int(s, dxil_src(s, 0), 0);
   } else if (s->instr->op == GIR_INTRINSIC_load_input_at_offset) {
      port.op = DXIL_OP_EvalSnapped;
      for (unsigned lane = 0; lane < 2; lane++) {
         bc_value x = dxil_read_float(s, dxil_src(s, 0), lane);
         x = DXIL_ALU(s, fmul, x, dxil_number_like(s, SUBPIXEL_STEPS, x));
         x = DXIL_ALU(s, f2i, DXIL_ALU(s, ffloor, x));
         port.last_args[lane] = DXIL_ALU(s, imin, x, dxil_int(s, SUBPIXEL_STEPS / 2 - 1));
      }
   }
   return in_stage(s, GIR_STAGE_FRAGMENT) && load(s, port);
}

/* A pixel shader's signature has only what it stores, since each target must then be bound. */
static struct dxil_site site_in_pixel(const struct dxil_selector *s, uint32_t slot, unsigned lane)
{
   static const uint8_t systems[GIR_SEMANTIC_COUNT] = {
      [GIR_SEMANTIC_FRAG_COLOR] = DXIL_SV_Target,
      [GIR_SEMANTIC_FRAG_DATA] = DXIL_SV_Target,
      [GIR_SEMANTIC_GENERIC] = DXIL_SV_Target,
      [GIR_SEMANTIC_FRAG_DEPTH] = DXIL_SV_Depth,
      [GIR_SEMANTIC_SAMPLE_MASK] = DXIL_SV_Coverage,
      [GIR_SEMANTIC_FRAG_STENCIL] = DXIL_SV_StencilRef,
   };
   const struct gir_variable *variable = variable_at(s, GIR_MODE_OUTPUT, slot);
   if (!variable)
      return (struct dxil_site){ 0 };

   enum dxil_system_value system = systems[variable->semantic];
   uint32_t index = dxil_meaning_of(variable, slot, lane).index;
   bool is_target = system == DXIL_SV_Target;
   if (!system || index >= (is_target ? MAX_TARGETS : 1))
      dxil_refuse(s, "a pixel shader has no such output");
   if (s->shader->diag->error || (lane && !is_target))
      return (struct dxil_site){ 0 };

   struct dxil_element *element = dxil_own_element(s->shader, &s->program->outputs, system, index);
   if (is_target) {
      struct dxil_shape shape = dxil_shape_of(s->shader, variable->type);
      element->shape.scalar = shape.scalar;
      element->shape.columns = GIR_MAX(element->shape.columns, GIR_MAX(shape.columns, lane + 1));
   }
   return (struct dxil_site){ element, 0, lane };
}

static struct port port_for_stores(const struct dxil_selector *s, dxil_signature *signature)
{
   return (struct port){ GIR_MODE_OUTPUT, signature,
                         signature == &s->program->outputs ? DXIL_OP_StoreOutput
                                                           : DXIL_OP_StorePatchConstant };
}

/* A lane without a place is a level that the domain lacks, or a distance beyond the last. */
static bool store(struct dxil_selector *s, dxil_signature *signature)
{
   struct port port = port_for_stores(s, signature);
   struct dxil_access access = dxil_access_of(s->impl, s->instr);
   gir_for_each_bit (lane, access.write_mask) {
      struct dxil_site site = in_stage(s, GIR_STAGE_FRAGMENT)
                                 ? site_in_pixel(s, access.base, lane)
                                 : site_of(s, &port, access.base, lane);
      port.last_args[0] = dxil_read(s, access.value, lane);
      if (site.element)
         transfer(s, &port, site, access.offset);
   }
   return true;
}

void dxil_store_missing(struct dxil_selector *s, dxil_signature *signature)
{
   struct port port = port_for_stores(s, signature);
   port.last_args[0] = dxil_int(s, 0);
   for (uint32_t i = 0; i < signature->count; i++) {
      struct dxil_element *element = &signature->items[i];
      unsigned all = element->system ? gir_mask(element->shape.rows * element->shape.columns) : 0;
      gir_for_each_bit (lane, all & ~element->stored) {
         struct dxil_site site = { element, lane / element->shape.columns,
                                   lane % element->shape.columns };
         transfer(s, &port, site, GIR_NO_SRC);
      }
   }
}

bool dxil_select_io(struct dxil_selector *s)
{
   struct dxil_program *p = s->program;
   const struct port inputs = { GIR_MODE_INPUT, &p->inputs, DXIL_OP_LoadInput };
   switch (s->instr->op) {
   case GIR_INTRINSIC_load_input:
   case GIR_INTRINSIC_load_input_indirect:
      if (in_stage(s, GIR_STAGE_TESS_EVAL))
         return load(
            s, (struct port){ GIR_MODE_INPUT, &p->patch_constants, DXIL_OP_LoadPatchConstant });
      return !in_stage(s, GIR_STAGE_TESS_CTRL) && load(s, inputs);
   case GIR_INTRINSIC_load_per_vertex_input: return load_point(s, inputs, p->patch.input_points);
   case GIR_INTRINSIC_load_per_vertex_output:
      return load_point(
         s, (struct port){ GIR_MODE_OUTPUT, &p->outputs, DXIL_OP_LoadOutputControlPoint },
         p->patch.output_points);
   case GIR_INTRINSIC_load_input_at_centroid:
   case GIR_INTRINSIC_load_input_at_sample:
   case GIR_INTRINSIC_load_input_at_offset: return load_elsewhere_in_pixel(s);
   case GIR_INTRINSIC_store_output:
   case GIR_INTRINSIC_store_output_indirect:
      return store(s, in_stage(s, GIR_STAGE_TESS_CTRL) ? &p->patch_constants : &p->outputs);
   case GIR_INTRINSIC_store_per_vertex_output: return store(s, &p->outputs);
   default: break;
   }

   gir_for_each_bit (lane, s->live) {
      if (!(s->result[lane] = load_system_value(s, lane)))
         return false;
   }
   return true;
}
