"""Draws a head with OpenGL 3.3, into a framebuffer of its own.

A QOpenGLWidget would make Qt compose the whole window through OpenGL. Under software OpenGL that alone takes
longer than a frame may, at every repaint of every panel.
"""

import ctypes
import weakref
from collections import OrderedDict

import numpy as np
from OpenGL import GL
from OpenGL.GL.shaders import compileShader

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.render.scene import Scene
from symgui.render.surface import Surface

_VERTEX_SHADER = """
layout(location = 0) in vec4 place;
layout(location = 1) in vec2 corner_uv;
layout(location = 2) in vec4 corner_paint;
layout(location = 3) in vec3 corner_gain;
out vec2 uv;
out vec4 paint;
out vec3 gain;
void main() {
    gl_Position = place;
    uv = corner_uv;
    paint = corner_paint;
    gain = corner_gain;
}
"""
_FRAGMENT_SHADER = """
uniform sampler2D skin;
uniform mat3 mixing;
in vec2 uv;
in vec4 paint;
in vec3 gain;
out vec4 pixel;
void main() {
    vec4 colour = paint;
#if TEXTURED
    vec4 texel = texture(skin, uv);
    colour = vec4(paint.rgb + mixing * (gain * texel.rgb), paint.a * texel.a);
#endif
    pixel = vec4(clamp(colour.rgb, 0.0, 1.0), 1.0) * colour.a;
}
"""
_ATTRIBUTE_WIDTHS = (4, 2, 4, 3)
_SOFTWARE_RENDERERS = (b"llvmpipe", b"softpipe", b"swiftshader", b"software", b"basic render")
_KEPT_TEXTURES = 6
_FRAMEBUFFER_STEP = 256
_OVER, _UNDER = (GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA), (GL.GL_ONE_MINUS_DST_ALPHA, GL.GL_ONE)


class GlPainter:
    """Needs a current context, on the thread that made it."""

    name = "OpenGL"

    def __init__(self) -> None:
        renderer = GL.glGetString(GL.GL_RENDERER).lower()
        software = any(name in renderer for name in _SOFTWARE_RENDERERS)
        self.moving_pixels, self.still_pixels = (330_000, 3_000_000) if software else (8_000_000, 8_000_000)
        self.longest_side = int(GL.glGetIntegerv(GL.GL_MAX_RENDERBUFFER_SIZE))
        self._programs = {textured: _linked_program(textured) for textured in (False, True)}
        self._prepare_mesh()
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, GL.glGenFramebuffers(1))
        self._targets, self._target_size = GL.glGenRenderbuffers(2), np.zeros(2, int)
        self._textures: OrderedDict[int, weakref.ref[Array]] = OrderedDict()
        """What each texture was made from, the longest unused first."""
        GL.glFrontFace(GL.GL_CW)
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)

    def draw(
        self, seen: Scene, surface: Surface, corner: Array, zoom: Array, size: tuple[int, int], backs: bool
    ) -> Array:
        self._reserve(size)
        GL.glViewport(0, 0, *size)
        GL.glScissor(0, 0, *size)
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        span = 0.5 * seen.depth.min(), 2 * seen.depth.max()
        sources, uvs, triangles = _seamed_mesh(seen.model)
        places = _clip_places((seen.pixels - corner) * zoom, seen.depth + surface.recess, size, *span)
        self._load(
            surface,
            places.take(sources, axis=0),
            uvs,
            surface.columns(len(places)).take(sources, axis=0),
            triangles,
        )
        _draw_triangles(triangles.size, None if backs else GL.GL_BACK)
        if surface.hair and (worn := seen.worn):
            hair, places = worn.hair, _clip_places((worn.pixels - corner) * zoom, worn.depth, size, *span)
            self._load(surface.hair, places, hair.uvs, surface.hair.columns(len(places)), hair.triangles)
            # The inside goes under all else. With `backs` it ignores depth, to show through the fading neck.
            _draw_triangles(hair.triangles.size, GL.GL_FRONT, _UNDER, by_depth=not backs)
            _draw_triangles(hair.triangles.size, GL.GL_BACK, _OVER)
        picture = np.empty((size[1], size[0], 4), np.uint8)
        GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, picture.data)
        return picture

    def _load(self, surface: Surface, places: Array, uvs: Array, columns: Array, triangles: Array) -> None:
        self._set_colours(surface)
        values = np.empty((len(places), sum(_ATTRIBUTE_WIDTHS)), np.float32)
        values[:, :4], values[:, 4:6], values[:, 6:] = places, uvs, columns
        GL.glBufferData(GL.GL_ARRAY_BUFFER, values.nbytes, values, GL.GL_STREAM_DRAW)
        GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, triangles.nbytes, triangles, GL.GL_STREAM_DRAW)

    def _prepare_mesh(self) -> None:
        GL.glBindVertexArray(GL.glGenVertexArrays(1))
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, GL.glGenBuffers(1))
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, GL.glGenBuffers(1))
        stride = 4 * sum(_ATTRIBUTE_WIDTHS)
        for location, width in enumerate(_ATTRIBUTE_WIDTHS):
            start = ctypes.c_void_p(4 * sum(_ATTRIBUTE_WIDTHS[:location]))
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, width, GL.GL_FLOAT, False, stride, start)

    def _reserve(self, size: tuple[int, int]) -> None:
        """The picture's size changes with every turn of the head, so the framebuffer only ever grows."""
        if (self._target_size >= size).all():
            return
        wanted = np.minimum(np.add(size, _FRAMEBUFFER_STEP), self.longest_side)
        self._target_size = np.maximum(self._target_size, wanted)
        kinds = ((GL.GL_RGBA8, GL.GL_COLOR_ATTACHMENT0), (GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_ATTACHMENT))
        for target, (storage, attachment) in zip(self._targets, kinds, strict=True):
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, target)
            GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, storage, *self._target_size.tolist())
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, target)

    def _set_colours(self, surface: Surface) -> None:
        program = self._programs[surface.texture is not None]
        GL.glUseProgram(program)
        if surface.texture is not None:
            self._bind_texture(surface.texture)
            GL.glUniformMatrix3fv(
                GL.glGetUniformLocation(program, "mixing"), 1, True, surface.mixing.tolist()
            )

    def _bind_texture(self, pixels: Array) -> None:
        for texture, source in list(self._textures.items()):
            if source() is pixels:
                self._textures.move_to_end(texture)
                GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
                return
        unused = [texture for texture, source in self._textures.items() if source() is None]
        for texture in unused or list(self._textures)[: 1 - _KEPT_TEXTURES]:
            del self._textures[texture]
            GL.glDeleteTextures([texture])
        texture = int(GL.glGenTextures(1))
        self._textures[texture] = weakref.ref(pixels)
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
        for axis in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, axis, GL.GL_CLAMP_TO_EDGE)
        height, width = pixels.shape[:2]
        data, layout = np.ascontiguousarray(pixels).data, GL.GL_RGBA if pixels.shape[2] == 4 else GL.GL_RGB
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, width, height, 0, layout, GL.GL_UNSIGNED_BYTE, data)


def _draw_triangles(
    corners: int, culled: int | None, blending: tuple[int, int] | None = None, by_depth: bool = True
) -> None:
    GL.glDepthMask(blending != _UNDER)
    for switch, on in ((GL.GL_CULL_FACE, culled), (GL.GL_BLEND, blending), (GL.GL_DEPTH_TEST, by_depth)):
        (GL.glEnable if on else GL.glDisable)(switch)
    GL.glCullFace(culled or GL.GL_BACK)
    GL.glBlendFunc(*blending or _OVER)
    GL.glDrawElements(GL.GL_TRIANGLES, corners, GL.GL_UNSIGNED_INT, None)


def _linked_program(textured: bool) -> int:
    heading = f"#version 330 core\n#define TEXTURED {textured:d}\n"
    program = GL.glCreateProgram()
    GL.glAttachShader(program, compileShader(heading + _VERTEX_SHADER, GL.GL_VERTEX_SHADER))
    GL.glAttachShader(program, compileShader(heading + _FRAGMENT_SHADER, GL.GL_FRAGMENT_SHADER))
    GL.glLinkProgram(program)
    if not GL.glGetProgramiv(program, GL.GL_LINK_STATUS):
        raise RuntimeError(GL.glGetProgramInfoLog(program))
    return program


def _clip_places(pixels: Array, depth: Array, size: tuple[int, int], near: float, far: float) -> Array:
    """(V, 4) clip coordinates. The picture's first row is OpenGL's first too, so nothing needs flipping."""
    places = np.empty((len(depth), 4), np.float32)
    for axis in range(2):
        places[:, axis] = (pixels[:, axis] * (2 / size[axis]) - 1) * depth
    places[:, 2] = (depth * (far + near) - 2 * far * near) / (far - near)
    places[:, 3] = depth
    return places


@once_per_model
def _seamed_mesh(model: MorphableModel) -> tuple[Array, Array, Array]:
    """With vertices doubled along UV seams: each one's source, its UV with v down, and the triangles."""
    corners, uvs = model.triangles.ravel().astype(np.int64), model.uvs.reshape(-1, 2)
    u, v = np.round(uvs.T * 0xFFFF).astype(np.int64) & 0xFFFF
    _, first, triangles = np.unique(corners << 32 | u << 16 | v, return_index=True, return_inverse=True)
    return corners[first], uvs[first] * (1, -1) + (0, 1), triangles.astype(np.uint32)
