// The softmax of each row of a matrix, as one would write it for a CPU: a work-item takes a row.

#include "program.h"

__global__ void softmax(const Value* scores, Value* weights) {
  const size_t row = blockIdx.x * kWorkgroupSize + threadIdx.x;
  const Value* x = scores + row * kColumns;
  Value* y = weights + row * kColumns;

  float highest = -INFINITY;
  for (int i = 0; i < kColumns; ++i) highest = fmaxf(highest, x[i]);
  float sum = 0;
  for (int i = 0; i < kColumns; ++i) sum += expf(float(x[i]) - highest);
  for (int i = 0; i < kColumns; ++i) y[i] = expf(float(x[i]) - highest) / sum;
}

int main() { return run(softmax, kRows / kWorkgroupSize); }
