/* A libEGL.so that turns an X11 program's window into a pbuffer. Xvfb has no DRI, so with a real
 * window Mesa would draw on llvmpipe, and not on the GPU's model.
 *
 * The sysroot has no headers for EGL or X11, so their handles are plain pointers here. */
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

enum {
   EGL_PBUFFER_BIT = 1,
   EGL_NATIVE_VISUAL_ID = 0x302e,
   EGL_SURFACE_TYPE = 0x3033,
   EGL_NONE = 0x3038,
   EGL_RENDERABLE_TYPE = 0x3040,
   EGL_OPENGL_ES2_BIT = 4,
   EGL_HEIGHT = 0x3056,
   EGL_WIDTH = 0x3057,
   EGL_PLATFORM_SURFACELESS_MESA = 0x31dd,
};

void *eglGetPlatformDisplay(unsigned platform, void *native, const intptr_t *attributes);
void *eglCreatePbufferSurface(void *display, void *config, const int *attributes);

void *XDefaultVisual(void *display, int screen);
unsigned long XVisualIDFromVisual(void *visual);
int XGetGeometry(void *display, unsigned long window, unsigned long *root, int *x, int *y,
                 int *width, int *height, int *border, int *depth);

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static void *x_display;

static void *get_display(unsigned platform, void *native, const int *attributes)
{
   x_display = native;
   return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

unsigned eglChooseConfig(void *display, const int *wanted, void **configs, int room, int *count)
{
   static const int for_pbuffers[] = { EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                       EGL_OPENGL_ES2_BIT, EGL_NONE };
   return REAL(eglChooseConfig)(display, for_pbuffers, configs, room, count);
}

unsigned eglGetConfigAttrib(void *display, void *config, int name, int *value)
{
   if (name != EGL_NATIVE_VISUAL_ID)
      return REAL(eglGetConfigAttrib)(display, config, name, value);
   *value = (int)XVisualIDFromVisual(XDefaultVisual(x_display, 0));
   return 1;
}

void *eglCreateWindowSurface(void *display, void *config, unsigned long window,
                             const int *attributes)
{
   unsigned long root;
   int width, height, unused;
   XGetGeometry(x_display, window, &root, &unused, &unused, &width, &height, &unused, &unused);
   return eglCreatePbufferSurface(display, config,
                                  (const int[]){ EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE });
}

void *eglGetProcAddress(const char *name)
{
   return strcmp(name, "eglGetPlatformDisplayEXT") ? REAL(eglGetProcAddress)(name) : get_display;
}
