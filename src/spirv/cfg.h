/* A function's control flow graph, arranged so that it can be emitted as nested ifs and loops. */
#pragma once

#include "spirv/reader.h"

struct spirv_node {
   const struct spirv_block *block;
   GIR_ARRAY(struct spirv_node *) successors, predecessors; /* with edges to declared merges */
   struct spirv_node *merge;                                /* as declared, or NULL */
   bool is_declared;                                        /* as a merge or a continue target */

   uint32_t order; /* in reverse postorder, from 1 */
   struct spirv_node *dominator;
   struct spirv_node *loop; /* the header of the innermost one around it; never itself */
   bool is_header, has_loop_merge;

   /* A node that one branch alone leads to is emitted at that branch. Any other follows the node
    * that dominates it, or the loop that holds that one, in the order of the graph. */
   bool follows;
   struct spirv_node *first_follower, *first_after_loop, *next_follower;

   /* For the emitter. */
   gir_slot pending;
   bool is_emitted;
};

/* Returns the nodes by block number. Flow that is not reducible is refused. */
struct spirv_node *spirv_build_cfg(struct spirv_reader *r, const struct spirv_block *first);

/* The words of one literal of the current OpSwitch. */
uint32_t spirv_case_words(struct spirv_reader *r);

static inline struct spirv_node *spirv_loop_within(struct spirv_node *node)
{
   return node->is_header ? node : node->loop;
}
