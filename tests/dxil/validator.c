/* A Windows program, run under Wine: `validator.exe DXCOMPILER.DLL` hands Microsoft's validator
 * each container that standard input names. It prints a line for each: "valid", or what is wrong.
 * A container is valid only if it already has the digest that the validator would sign it with. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

/* DXC's objects, as far as they are used. Each starts with the three methods of IUnknown. */
#define INTERFACE_OF(name, methods) \
   struct name {                    \
      const struct {                \
         void *unknown[3];          \
         methods                    \
      } * call;                     \
   }

/* clang-format off */
INTERFACE_OF(blob,
   char *(*data)(struct blob *);
   SIZE_T (*size)(struct blob *);
);
INTERFACE_OF(result,
   HRESULT (*status)(struct result *, HRESULT *);
   HRESULT (*output)(struct result *, struct blob **);
   HRESULT (*messages)(struct result *, struct blob **);
);
INTERFACE_OF(library,
   void *unused[3];
   HRESULT (*wrap)(struct library *, const void *, UINT32, UINT32, struct blob **);
);
INTERFACE_OF(validator,
   HRESULT (*validate)(struct validator *, struct blob *, UINT32, struct result **);
);
/* clang-format on */

typedef HRESULT creator(const GUID *class_id, const GUID *interface_id, void **object);

static void *create(HMODULE dll, const wchar_t *class_name, const wchar_t *interface_name)
{
   creator *create_instance = (creator *)GetProcAddress(dll, "DxcCreateInstance");
   GUID class_id, interface_id;
   void *object = NULL;
   IIDFromString(class_name, &class_id);
   IIDFromString(interface_name, &interface_id);
   create_instance(&class_id, &interface_id, &object);
   return object;
}

static void judge(struct library *library, struct validator *validator, const char *path)
{
   static char bytes[1 << 24];
   FILE *file = fopen(path, "rb");
   size_t size = file ? fread(bytes, 1, sizeof(bytes), file) : 0;
   if (file)
      fclose(file);

   struct blob *container, *answer;
   struct result *result;
   HRESULT status;
   if (!size || FAILED(library->call->wrap(library, bytes, size, 0, &container)) ||
       FAILED(validator->call->validate(validator, container, 0, &result)) ||
       FAILED(result->call->status(result, &status))) {
      puts("the validator could not read it");
   } else if (FAILED(status)) {
      result->call->messages(result, &answer);
      for (const char *c = answer->call->data(answer); *c; c++)
         putchar(*c == '\n' ? ' ' : *c);
      puts("");
   } else {
      result->call->output(result, &answer);
      BOOL same =
         answer->call->size(answer) == size && memcmp(answer->call->data(answer), bytes, size) == 0;
      puts(same ? "valid" : "the digest is wrong");
   }
}

int main(int argc, char **argv)
{
   HMODULE dll = argc == 2 ? LoadLibraryA(argv[1]) : NULL;
   if (!dll)
      return 1;

   struct library *library = create(dll, L"{6245d6af-66e0-48fd-80b4-4d271796748c}",
                                    L"{e5204dc7-d18c-4c3c-bdfb-851673980fe7}");
   struct validator *validator = create(dll, L"{8ca3e215-f728-4cf3-8cdd-88af917587a1}",
                                        L"{a6e82bd2-1fd7-4826-9811-2857e797f49a}");
   for (char path[MAX_PATH]; fgets(path, sizeof(path), stdin);) {
      path[strcspn(path, "\r\n")] = 0;
      judge(library, validator, path);
   }
   return 0;
}
