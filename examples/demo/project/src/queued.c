/* A toy job queue with a shutdown bug: it frees the queue, then drains it. */
#include <stdio.h>
#include <stdlib.h>

struct queue {
  int length;
  int jobs[16];
};

static struct queue *pending;

static int queue_pop(struct queue *queue) {
  return queue->length > 0 ? queue->jobs[--queue->length] : -1;
}

static void drain_queue(void) {
  for (int job; (job = queue_pop(pending)) >= 0;) printf("queued: cancelled job %d\n", job);
}

static void shut_down(void) {
  puts("queued: shutting down");
  fflush(stdout);
  free(pending);
  pending = NULL;
  drain_queue();
}

int main(void) {
  pending = calloc(1, sizeof *pending);
  pending->jobs[pending->length++] = 17;
  puts("queued: accepted job 17");
  shut_down();
  return 0;
}
