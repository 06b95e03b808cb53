/* What the library mpi.so offers. It is apart so that nothing else links to MPI. */
#pragma once

struct HglMpi {
  /* Returns 0 if MPI cannot be called from several threads in turn. */
  int (*start)(int* rank, int* size);
  void (*finish)(void); /* NOLINT(modernize-redundant-void-arg) */
  void (*send)(int to, int tag, const char* bytes, int count);
  /* The length of a waiting message and its sender, or -1 if there is none. */
  int (*peek)(int tag, int* from);
  void (*receive)(int from, int tag, char* bytes, int count);
};
