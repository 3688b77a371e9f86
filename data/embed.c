// Build tool: embed OUTPUT.c FILE... writes builtin_file(), which returns each FILE's text by base name.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool embed(FILE *out, const char *path) {
    FILE *in = fopen(path, "rb");
    if (!in)
        return false;
    const char *slash = strrchr(path, '/');
    fprintf(out, "if (strcmp(name, \"%s\") == 0) {\nstatic const unsigned char text[] = {",
            slash ? slash + 1 : path);
    for (int byte = fgetc(in); byte != EOF; byte = fgetc(in))
        fprintf(out, "%d,%s", byte, byte == '\n' ? "\n" : "");
    fputs("0};\nreturn (const char *)text;\n}\n", out);
    return fclose(in) == 0;
}

int main(int argc, char **argv) {
    FILE *out = argc > 1 ? fopen(argv[1], "w") : NULL;
    if (!out)
        return 1;
    bool good = true;
    fputs("#include \"ingest/base/builtin.h\"\nconst char *builtin_file(const char *name) {\n", out);
    for (int i = 2; good && i < argc; i++)
        good = embed(out, argv[i]);
    fputs("g_error(\"no built-in file %s\", name);\n}\n", out);
    return fclose(out) == 0 && good ? 0 : 1;
}
