// Classifies an image that is in the program's own memory, with no copy.
//
//   cc -std=c99 classify.c -o classify $(pkg-config --cflags --libs tenrill-c)
//   ./classify ../demo/model ../demo/samples.npz

#define _POSIX_C_SOURCE 200112L  // NOLINT(readability-identifier-naming): for posix_memalign

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenrill/c.h>

static void check(tenrill_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", tenrill_error_message(error));
  tenrill_release(error);
  exit(1);
}

// It stands for a camera.
static void read_first_image(const char* path, void* pixels, size_t size) {
  tenrill_list* arrays;
  tenrill_tensor* images;
  const void* data;
  size_t all;
  check(tenrill_load_npz(path, &arrays));
  check(tenrill_list_tensor(arrays, "image", &images));
  check(tenrill_tensor_data(images, TENRILL_FLOAT32, &data, &all));
  if (all < size) check(tenrill_error_new(TENRILL_OUT_OF_RANGE, "the file has no whole image"));
  memcpy(pixels, data, size);
  tenrill_release(images);
  tenrill_release(arrays);
}

int main(int argc, char** argv) {
  const size_t size = sizeof(float) * 28 * 28;
  void* pixels;
  if (argc != 3 || posix_memalign(&pixels, TENRILL_ALIGNMENT, size) != 0) {
    fputs("usage: classify MODEL SAMPLES.npz\n", stderr);
    return 2;
  }
  read_first_image(argv[2], pixels, size);

  tenrill_model* model;
  tenrill_signature* serve;
  check(tenrill_model_load(argv[1], TENRILL_NO_VALUES, &model));
  check(tenrill_model_signature(model, NULL, &serve));

  tenrill_tensor* image;  // free(pixels) is called once, after its last use
  tenrill_tensor* scores;
  check(tenrill_tensor_borrow(TENRILL_FLOAT32, TENRILL_SHAPE(1, 28, 28), pixels, size, free, pixels,
                              0, &image));
  check(tenrill_signature_call(serve, TENRILL_VALUES(tenrill_handle_value("image", image)), &scores,
                               1));

  const void* data;
  size_t bytes;
  check(tenrill_tensor_data(scores, TENRILL_FLOAT32, &data, &bytes));
  const float* probabilities = data;
  size_t best = 0;
  for (size_t i = 1; i < bytes / sizeof(float); ++i) {
    if (probabilities[i] > probabilities[best]) best = i;
  }
  printf("class %zu, with probability %.3f\n", best, probabilities[best]);

  tenrill_release(scores);
  tenrill_release(image);
  tenrill_release(serve);
  tenrill_release(model);
  return 0;
}
