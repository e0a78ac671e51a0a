/* Expands matrix operations into operations on their columns. */
#include "spirv/reader.h"

struct matrix {
   unsigned num_columns, num_rows;
   struct gir_src columns[GIR_MAX_SWIZZLE];
};

static struct matrix matrix_at(struct spirv_reader *r, uint32_t word)
{
   const struct spirv_value *value = spirv_value_at(r, word);
   if (value->type->kind != SPIRV_MATRIX)
      spirv_invalid(r, "opcode %u needs a matrix", r->op);

   struct matrix m = { value->type->length, value->type->element->length };
   for (unsigned i = 0; i < m.num_columns; i++)
      m.columns[i] = spirv_src(r, value->parts[i]);
   return m;
}

static void set_columns(struct spirv_reader *r, const struct gir_src *columns, unsigned count)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   if (type->kind != SPIRV_MATRIX || type->length != count)
      spirv_invalid(r, "opcode %u gives a matrix of %u columns", r->op, count);

   struct spirv_value *value = spirv_new_value(r, type);
   for (unsigned i = 0; i < count; i++)
      value->parts[i] = spirv_vector_value(r, type->element, columns[i]);
   spirv_set_value(r, value);
}

static struct gir_src floats_at(struct spirv_reader *r, uint32_t word, unsigned length,
                                struct gir_src like)
{
   struct gir_src src = spirv_like_at(r, word, GIR_FLOAT, gir_undef(length, like.bit_size));
   spirv_limit(r, "rows or columns", src.num_components, GIR_MAX_SWIZZLE);
   return src;
}

static struct gir_src transform(struct gir_builder *b, const struct matrix *m, struct gir_src v)
{
   struct gir_src sum = GIR_ALU(b, fmul, m->columns[0], gir_channel(v, 0));
   for (unsigned i = 1; i < m->num_columns; i++)
      sum = GIR_ALU(b, fadd, GIR_ALU(b, fmul, m->columns[i], gir_channel(v, i)), sum);
   return sum;
}

static void matrix_times_vector(struct spirv_reader *r)
{
   struct matrix m = matrix_at(r, 3);
   spirv_set_src(r, transform(r->b, &m, floats_at(r, 4, m.num_columns, *m.columns)));
}

static void vector_times_matrix(struct spirv_reader *r)
{
   struct matrix m = matrix_at(r, 4);
   struct gir_src v = floats_at(r, 3, m.num_rows, *m.columns), lanes[GIR_MAX_SWIZZLE];
   for (unsigned i = 0; i < m.num_columns; i++)
      lanes[i] = GIR_ALU(r->b, fdot, v, m.columns[i]);
   spirv_set_src(r, gir_vec(r->b, lanes, m.num_columns));
}

static void matrix_times_matrix(struct spirv_reader *r)
{
   struct matrix left = matrix_at(r, 3);
   struct matrix right = matrix_at(r, 4);
   if (left.num_columns != right.num_rows || left.columns->bit_size != right.columns->bit_size)
      spirv_invalid(r, "a product of %u columns by %u rows", left.num_columns, right.num_rows);

   for (unsigned i = 0; i < right.num_columns; i++)
      right.columns[i] = transform(r->b, &left, right.columns[i]);
   set_columns(r, right.columns, right.num_columns);
}

static void matrix_times_scalar(struct spirv_reader *r)
{
   struct matrix m = matrix_at(r, 3);
   struct gir_src factor = floats_at(r, 4, 1, *m.columns);
   for (unsigned i = 0; i < m.num_columns; i++)
      m.columns[i] = GIR_ALU(r->b, fmul, m.columns[i], factor);
   set_columns(r, m.columns, m.num_columns);
}

static void outer_product(struct spirv_reader *r)
{
   struct gir_src column = spirv_src_at(r, 3, GIR_FLOAT, 0);
   struct gir_src row = floats_at(r, 4, 0, column), columns[GIR_MAX_SWIZZLE];
   for (unsigned i = 0; i < row.num_components; i++)
      columns[i] = GIR_ALU(r->b, fmul, column, gir_channel(row, i));
   set_columns(r, columns, row.num_components);
}

static void transpose(struct spirv_reader *r)
{
   struct matrix m = matrix_at(r, 3);
   struct gir_src rows[GIR_MAX_SWIZZLE], lanes[GIR_MAX_SWIZZLE];
   for (unsigned row = 0; row < m.num_rows; row++) {
      for (unsigned i = 0; i < m.num_columns; i++)
         lanes[i] = gir_channel(m.columns[i], row);
      rows[row] = gir_vec(r->b, lanes, m.num_columns);
   }
   set_columns(r, rows, m.num_rows);
}

/* ---- Determinants, by cofactors. The builder shares the minors that repeat. ---- */

static struct gir_src cofactor(struct gir_builder *b, const struct matrix *m, unsigned columns,
                               unsigned rows, unsigned column, unsigned row);

/* Of the columns and rows in two masks. */
static struct gir_src determinant(struct gir_builder *b, const struct matrix *m, unsigned columns,
                                  unsigned rows)
{
   unsigned column = gir_first_bit(columns);
   if (gir_count_bits(rows) == 1)
      return gir_channel(m->columns[column], gir_first_bit(rows));

   struct gir_src sum = GIR_NO_SRC;
   gir_for_each_bit (row, rows) {
      struct gir_src term = GIR_ALU(b, fmul, gir_channel(m->columns[column], row),
                                    cofactor(b, m, columns, rows, column, row));
      sum = sum.num_components ? GIR_ALU(b, fadd, sum, term) : term;
   }
   return sum;
}

static struct gir_src cofactor(struct gir_builder *b, const struct matrix *m, unsigned columns,
                               unsigned rows, unsigned column, unsigned row)
{
   struct gir_src minor = determinant(b, m, columns & ~(1u << column), rows & ~(1u << row));
   unsigned before =
      gir_count_bits(columns & gir_mask(column)) + gir_count_bits(rows & gir_mask(row));
   return before % 2 ? GIR_ALU(b, fneg, minor) : minor;
}

static struct matrix square_at(struct spirv_reader *r, uint32_t word)
{
   struct matrix m = matrix_at(r, word);
   if (m.num_columns != m.num_rows)
      spirv_invalid(r, "the matrix must be square");
   return m;
}

void spirv_read_determinant(struct spirv_reader *r, uint32_t word)
{
   struct matrix m = square_at(r, word);
   spirv_set_src(r, determinant(r->b, &m, gir_mask(m.num_rows), gir_mask(m.num_rows)));
}

void spirv_read_inverse(struct spirv_reader *r, uint32_t word)
{
   struct matrix m = square_at(r, word);
   unsigned all = gir_mask(m.num_rows);
   struct gir_src whole = determinant(r->b, &m, all, all);
   struct gir_src columns[GIR_MAX_SWIZZLE], lanes[GIR_MAX_SWIZZLE];
   for (unsigned column = 0; column < m.num_columns; column++) {
      for (unsigned row = 0; row < m.num_rows; row++)
         lanes[row] = cofactor(r->b, &m, all, all, row, column);
      columns[column] = GIR_ALU(r->b, fdiv, gir_vec(r->b, lanes, m.num_rows), whole);
   }
   set_columns(r, columns, m.num_columns);
}

bool spirv_read_matrix(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpMatrixTimesVector: matrix_times_vector(r); break;
   case SpvOpVectorTimesMatrix: vector_times_matrix(r); break;
   case SpvOpMatrixTimesMatrix: matrix_times_matrix(r); break;
   case SpvOpMatrixTimesScalar: matrix_times_scalar(r); break;
   case SpvOpOuterProduct: outer_product(r); break;
   case SpvOpTranspose: transpose(r); break;
   default: return false;
   }
   return true;
}
