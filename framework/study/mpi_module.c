/* MPI ends the whole job on any error, so no status needs checking. */
#include "mpi_module.h"

#include <mpi.h>

static int start(int* rank, int* size) {
  int provided = 0;
  MPI_Init_thread(0, 0, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, size);
  return provided >= MPI_THREAD_SERIALIZED;
}

static void finish(void) { MPI_Finalize(); }

static void send_bytes(int to, int tag, const char* bytes, int count) {
  MPI_Send(bytes, count, MPI_BYTE, to, tag, MPI_COMM_WORLD);
}

static int peek(int tag, int* from) {
  int waiting = 0;
  int count = -1;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &waiting, &status);
  if (waiting) {
    *from = status.MPI_SOURCE;
    MPI_Get_count(&status, MPI_BYTE, &count);
  }
  return count;
}

static void receive_bytes(int from, int tag, char* bytes, int count) {
  MPI_Recv(bytes, count, MPI_BYTE, from, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

const struct HglMpi hgl_mpi = {start, finish, send_bytes, peek, receive_bytes};
