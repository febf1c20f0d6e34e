#include <tick/testing/loop_suite.hpp>
#include <tick/testing/queue_suite.hpp>

#include "list_queue.hpp"

TICK_TEST_QUEUE(list, ListQueue);
TICK_TEST_LOOPS(list, ListQueue);
