// Valgrind drops a program's own prefetches, so their number is read from its code.
#include "collect/valgrind.h"

#include <elf.h>

#define LONGEST_OPCODE 8

// Copies what the file has at that address. False if no segment holds it.
static bool read_code(GMappedFile *object, guint64 address, guint8 *code, int *machine) {
    const char *bytes = g_mapped_file_get_contents(object);
    size_t size = g_mapped_file_get_length(object);
    Elf64_Ehdr header;
    if (size < sizeof header || memcmp(bytes, ELFMAG, SELFMAG) != 0 || bytes[EI_CLASS] != ELFCLASS64)
        return false;
    memcpy(&header, bytes, sizeof header);
    *machine = header.e_machine;
    Elf64_Phdr segment;
    for (size_t i = 0;
         i < header.e_phnum && header.e_phoff < size && (i + 1) * sizeof segment <= size - header.e_phoff;
         i++) {
        memcpy(&segment, bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        guint64 offset = address - segment.p_vaddr + segment.p_offset;
        if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_filesz ||
            offset > size - LONGEST_OPCODE)
            continue;
        memcpy(code, bytes + offset, LONGEST_OPCODE);
        return true;
    }
    return false;
}

bool is_prefetch_at(GMappedFile *object, guint64 address) {
    guint8 code[LONGEST_OPCODE];
    int machine = EM_NONE;
    if (!read_code(object, address, code, &machine))
        return false;
    // PRFM, with an offset or with a register.
    if (machine == EM_AARCH64)
        return (code[2] & 0xc0) == 0x80 && (code[3] & 0xfe) == 0xf8;
    const guint8 *opcode = code + ((code[0] & 0xf0) == 0x40);
    return machine == EM_X86_64 && opcode[0] == 0x0f && (opcode[1] == 0x18 || opcode[1] == 0x0d);
}
