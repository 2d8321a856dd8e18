// git.exe for wine: runs the system's own git, with paths translated both ways.
//
// Wine can start a Unix program but can neither wait for it nor share a pipe with it. So the call
// goes into a script, and its input, output and exit code travel through files.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

static FILE *script;
static wchar_t base[MAX_PATH];

// Writes a quoted word. Drive Z: is the Unix root.
static void word(const wchar_t *text) {
    static char bytes[1 << 17];
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
    fputc('\'', script);
    for (char *at = bytes; *at; at++) {
        if (at == bytes || at[-1] == '=') {
            if (!strncmp(at, "\\\\?\\", 4)) at += 4;
            if (!strnicmp(at, "Z:\\", 3) || !strnicmp(at, "Z:/", 3)) at += 2;
        }
        if (*at == '\'') fputs("'\\''", script);
        else fputc(*at == '\\' ? '/' : *at, script);
    }
    fputs("' ", script);
}

static const wchar_t *file(const wchar_t *suffix) {
    static wchar_t path[MAX_PATH + 8];
    return wcscat(wcscpy(path, base), suffix);
}

static void copy(FILE *from, FILE *to, BOOL add_drive) {
    for (int byte, last = '\n'; (byte = fgetc(from)) != EOF; last = byte) {
        if (add_drive && byte == '/' && (last == '\n' || last == 0 || last == ' ')) fputs("Z:", to);
        fputc(byte, to);
    }
    fclose(from);
    fclose(to);
}

int wmain(int count, wchar_t **args, wchar_t **env) {
    wchar_t cwd[4096], line[MAX_PATH + 32];
    BOOL reads_input = FALSE, prints_paths = FALSE;
    for (int stream = 0; stream < 3; stream++) _setmode(stream, _O_BINARY);
    GetTempFileNameW(L"Z:\\tmp", L"git", 0, base);
    GetCurrentDirectoryW(4096, cwd);

    script = _wfopen(base, L"wb");
    fputs("exec <\"$0.in\" >\"$0.out\" 2>\"$0.err\"\ncd ", script);
    word(cwd);
    fputs("&& /usr/bin/env -i PATH=/usr/bin:/bin ", script);
    for (; *env; env++) {
        if (!wcsncmp(*env, L"GIT_", 4) || !wcsncmp(*env, L"XDG_", 4) || !wcsncmp(*env, L"HOME=", 5))
            word(*env);
    }
    fputs("git ", script);
    for (int i = 1; i < count; i++) {
        word(args[i]);
        reads_input |= wcsstr(args[i], L"--stdin") || wcsstr(args[i], L"--batch") ||
                       !wcscmp(args[i], L"stripspace");
        prints_paths |= !wcscmp(args[i], L"rev-parse") || !wcscmp(args[i], L"worktree");
    }
    fputs("\necho $? >\"$0.part\"; /bin/mv \"$0.part\" \"$0.code\"\n", script);
    fclose(script);

    FILE *input = _wfopen(file(L".in"), L"wb");
    if (reads_input) copy(stdin, input, FALSE);
    else fclose(input);

    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    wsprintfW(line, L"sh /tmp/%s", wcsrchr(base, '\\') + 1);
    if (!CreateProcessW(L"Z:\\bin\\sh", line, 0, 0, FALSE, 0, 0, 0, &start, &child)) return 127;

    FILE *done;
    int code = 127;
    for (int waited = 0; !(done = _wfopen(file(L".code"), L"rb")); waited++) {
        if (waited > 60000) return code;
        Sleep(2);
    }
    fscanf(done, "%d", &code);
    fclose(done);
    copy(_wfopen(file(L".out"), L"rb"), stdout, prints_paths);
    copy(_wfopen(file(L".err"), L"rb"), stderr, FALSE);
    const wchar_t *suffixes[] = {L".in", L".out", L".err", L".code", L""};
    for (int i = 0; i < 5; i++) DeleteFileW(file(suffixes[i]));
    return code;
}
