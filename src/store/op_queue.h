// A first-in, first-out queue of operations, linked by their `next`. A zeroed queue is empty.
#pragma once

#include "store.h"

typedef struct {
    StoreOp *first;
    StoreOp *last;
} OpQueue;

bool op_queue_is_empty(const OpQueue *queue);
void op_queue_push(OpQueue *queue, StoreOp *op);
// The queue must not be empty.
StoreOp *op_queue_pop(OpQueue *queue);
// Moves every operation of `from` to the end of `to`.
void op_queue_move(OpQueue *from, OpQueue *to);
