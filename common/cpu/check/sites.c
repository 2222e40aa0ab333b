// Numbers the instructions that touch GPU memory, so that the history of a word can name one in 15 bits.
#include "check.h"

enum { MAX_SITES = 1 << 15 };

struct site cpu_sites[MAX_SITES];  // number 0 stands for any place outside the program
uint16_t *cpu_site_numbers;        // indexed by offset into the program

unsigned cpu_add_site(const char *address) {
    static unsigned count = 1;
    if (!cpu_site_numbers) {
        cpu_site_numbers = cpu_reserve((program_code_end - program_start) * sizeof *cpu_site_numbers);
    }
    if (!is_program_code(address)) return 0;
    if (count == MAX_SITES) cpu_die("The checker supports %d loads and stores in a program's kernels.", MAX_SITES - 1);
    cpu_sites[count].address = address;
    cpu_site_numbers[address - program_start] = count;
    return count++;
}
