#include "op_queue.h"

bool op_queue_is_empty(const OpQueue *queue) {
    return queue->first == NULL;
}

void op_queue_push(OpQueue *queue, StoreOp *op) {
    op->next = NULL;
    if (op_queue_is_empty(queue))
        queue->first = op;
    else
        queue->last->next = op;
    queue->last = op;
}

StoreOp *op_queue_pop(OpQueue *queue) {
    StoreOp *op = queue->first;
    queue->first = op->next;
    return op;
}

void op_queue_move(OpQueue *from, OpQueue *to) {
    while (!op_queue_is_empty(from))
        op_queue_push(to, op_queue_pop(from));
}
