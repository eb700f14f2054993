/* An ordinary C program, whose first argument says what to do. */
#include <errno.h>
#include <semihost.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

uintptr_t sys_semihost(uintptr_t operation, uintptr_t parameter);

static int report(int failed) {
  if (failed) puts(strerror(errno));
  return failed;
}

static int copy(const char* from, const char* to, const char* mode) {
  FILE* in = fopen(from, "rb");
  FILE* out = in == NULL ? NULL : fopen(to, mode);
  if (out == NULL) return report(1);
  for (int byte; (byte = fgetc(in)) != EOF;) fputc(byte, out);
  return report(fclose(in) != 0 || fclose(out) != 0);
}

static int show_tail(const char* name) {
  char tail[4] = "";
  FILE* file = fopen(name, "r");
  if (file == NULL || fseek(file, -3, SEEK_END) != 0) return report(1);
  const size_t count = fread(tail, 1, 3, file);
  printf("%s %d\n", tail, (int)count);
  return 0;
}

static int echo(void) {
  char line[64];
  ssize_t count;
  putchar(getchar());
  while ((count = read(0, line, sizeof line)) > 0) write(1, line, count);
  write(sys_semihost_open(":tt", 8), "end", 3);
  return 0;
}

static int wait_for_clock(void) {
  struct timeval now;
  while (clock() < CLOCKS_PER_SEC * 3 / 2) {
  }
  gettimeofday(&now, NULL);
  printf("%d %d %d\n", (int)time(NULL), (int)sys_semihost_clock(), (int)now.tv_sec);
  return 0;
}

/* OPERATION PARAMETER, or OPERATION and the fields of a block; "ram" stands for a buffer. */
static int call(int count, char** words) {
  static char buffer[64] = "file";
  uintptr_t fields[5] = {0};
  for (int n = 0; n < count && n < 5; ++n) {
    fields[n] = strcmp(words[n], "ram") == 0 ? (uintptr_t)buffer : strtoul(words[n], NULL, 0);
  }
  printf("%d\n", (int)sys_semihost(fields[0], count == 2 ? fields[1] : (uintptr_t)&fields[1]));
  return 0;
}

int main(int argc, char** argv) {
  const char* task = argc > 1 ? argv[1] : "";
  if (strcmp(task, "copy") == 0) return copy(argv[2], argv[3], argv[4]);
  if (strcmp(task, "tail") == 0) return show_tail(argv[2]);
  if (strcmp(task, "remove") == 0) return report(unlink(argv[2]) != 0);
  if (strcmp(task, "rename") == 0) return sys_semihost_rename(argv[2], argv[3]) != 0;
  if (strcmp(task, "echo") == 0) return echo();
  if (strcmp(task, "clock") == 0) return wait_for_clock();
  if (strcmp(task, "call") == 0) return call(argc - 2, argv + 2);
  if (strcmp(task, "exit") == 0) exit(atoi(argv[2]));
  if (strcmp(task, "abort") == 0) abort();
  while (strcmp(task, "drain") == 0 && getchar() != EOF) {
  }
  while (strcmp(task, "hoard") == 0) {
    if (sys_semihost_open(":tt", 0) < 0) return sys_semihost_errno() == EMFILE ? 0 : 1;
  }
  for (int n = 1; n < argc; ++n) printf("%d:%s\n", n, argv[n]);
  return 0;
}
