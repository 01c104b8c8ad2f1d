// Draws the head of web_head.py as the window's painter does, with WebGL 2. Lengths are in millimetres.
"use strict";

const ATTRIBUTES = { place: 4, blinking: 3, smiling: 3, paint: 4, gain: 3, uv: 2 };
const VERTEX_SHADER = `#version 300 es
in vec4 place, paint;
in vec3 blinking, smiling, gain;
in vec2 uv;
uniform vec3 middle;
uniform vec2 turn, scale, gestures;
uniform float away;
out vec4 ownPaint;
out vec3 ownGain;
out vec2 ownUv;
void main() {
  vec3 p = place.xyz + gestures.x * blinking + gestures.y * smiling - middle;
  vec2 c = cos(turn), s = sin(turn);
  p.xz = mat2(c.x, -s.x, s.x, c.x) * p.xz;
  p.yz = mat2(c.y, s.y, -s.y, c.y) * p.yz;
  float depth = 1.0 - p.z / away;
  gl_Position = vec4(p.xy * scale, (place.w - p.z) / (0.5 * away), depth);
  ownPaint = paint;
  ownGain = gain;
  ownUv = uv;
}`;
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform sampler2D skin;
uniform mat3 mixing;
in vec4 ownPaint;
in vec3 ownGain;
in vec2 ownUv;
out vec4 pixel;
void main() {
  vec4 texel = texture(skin, ownUv);
  vec3 colour = clamp(ownPaint.rgb + mixing * (ownGain * texel.rgb), 0.0, 1.0);
  pixel = vec4(colour, 1.0) * ownPaint.a * texel.a;
}`;
const DEGREES_ACROSS = 200, STEEPEST = 50, FILL = 0.88, ZOOMS = [0.7, 3], TAP_PIXELS = 8;
const SWAY_SECONDS = 8, BLINK_EVERY = 4.3, BLINK_SECONDS = 0.25, SMILE_SECONDS = 0.25;
const KEYS = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

const head = JSON.parse(document.getElementById("head").textContent);
const canvas = document.querySelector("canvas");
const gl = canvas.getContext("webgl2");
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
const view = { yaw: 0, pitch: 0, zoom: 1, smile: 0, smiling: false, swaying: !calm };
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

function linkedProgram() {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  return program;
}

async function loadedPart(program, part) {
  const picture = new Image();
  picture.src = part.texture;
  await picture.decode();
  const texture = gl.createTexture(), arrays = gl.createVertexArray(), corners = bytes(part.triangles);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
  gl.bindVertexArray(arrays);
  for (const [target, content] of [[gl.ARRAY_BUFFER, bytes(part.vertices)], [gl.ELEMENT_ARRAY_BUFFER, corners]]) {
    gl.bindBuffer(target, gl.createBuffer());
    gl.bufferData(target, content, gl.STATIC_DRAW);
  }
  const stride = Object.values(ATTRIBUTES).reduce((sum, width) => sum + width);
  let start = 0;
  for (const [name, width] of Object.entries(ATTRIBUTES)) {
    const location = gl.getAttribLocation(program, name);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, width, gl.FLOAT, false, 4 * stride, 4 * start);
    start += width;
  }
  return (culled, source, destination) => {
    gl.bindVertexArray(arrays);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.uniformMatrix3fv(gl.getUniformLocation(program, "mixing"), false, part.mixing);
    gl.cullFace(culled);
    gl.blendFunc(source, destination);
    gl.drawElements(gl.TRIANGLES, corners.length / 4, gl.UNSIGNED_INT, 0);
  };
}

function draw(program, [drawSkin, drawHair], blink) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const [across, high, deep] = head.size;
  const scale = 2 * FILL * view.zoom * Math.min(width / Math.max(across, 0.9 * deep), height / high);
  const uniform = (name) => gl.getUniformLocation(program, name);
  gl.useProgram(program);
  gl.uniform3fv(uniform("middle"), head.middle);
  gl.uniform1f(uniform("away"), head.distance);
  gl.uniform2fv(uniform("turn"), [view.yaw, view.pitch].map((degrees) => (degrees * Math.PI) / 180));
  gl.uniform2f(uniform("scale"), scale / width, scale / height);
  gl.uniform2f(uniform("gestures"), blink, view.smile);
  gl.viewport(0, 0, width, height);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  for (const feature of [gl.CULL_FACE, gl.BLEND, gl.DEPTH_TEST]) gl.enable(feature);
  drawSkin(gl.BACK, gl.ONE, gl.ZERO);
  if (!drawHair) return;
  drawHair(gl.BACK, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  gl.disable(gl.DEPTH_TEST); // The hair's inside goes under all else, to show through the fading neck.
  drawHair(gl.FRONT, gl.ONE_MINUS_DST_ALPHA, gl.ONE);
}

function turn(yaw, pitch) {
  Object.assign(view, { yaw: view.yaw + yaw, pitch: clamp(view.pitch + pitch, -STEEPEST, STEEPEST), swaying: false });
}

function zoom(factor) {
  view.zoom = clamp(view.zoom * factor, ...ZOOMS);
}

function listen() {
  const fingers = new Map();
  let travelled = 0;
  const apart = (first, second) => Math.max(Math.hypot(first.x - second.x, first.y - second.y), 1);
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    travelled = fingers.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = (event) => {
    const last = fingers.get(event.pointerId);
    if (!last) return;
    fingers.set(event.pointerId, event);
    travelled += Math.hypot(event.x - last.x, event.y - last.y);
    const other = [...fingers.values()].find((finger) => finger !== event);
    const degrees = DEGREES_ACROSS / Math.min(canvas.clientWidth, canvas.clientHeight);
    if (other) zoom(apart(event, other) / apart(last, other));
    else turn(degrees * (event.x - last.x), degrees * (event.y - last.y));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (fingers.delete(event.pointerId) && travelled < TAP_PIXELS) view.smiling = !view.smiling;
  };
  canvas.onwheel = (event) => zoom(1.1 ** -Math.sign(event.deltaY));
  document.onkeydown = (event) => {
    if (event.key in KEYS) turn(...KEYS[event.key]);
    if (event.key === " ") view.smiling = !view.smiling;
  };
  // A phone takes the graphics memory back from a page that is out of sight.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => location.reload());
}

async function main() {
  const program = linkedProgram();
  const parts = await Promise.all(head.parts.map((part) => loadedPart(program, part)));
  for (const element of document.querySelectorAll(".still, .live")) element.hidden = element.matches(".still");
  listen();
  let began, before, drawn;
  requestAnimationFrame(function frame(now) {
    const seconds = (now - (began ??= now)) / 1000, passed = (now - (before ?? now)) / 1000;
    before = now;
    const swing = Math.sin((2 * Math.PI * seconds) / SWAY_SECONDS);
    if (view.swaying) view.yaw = 0.9 * Math.abs(swing) * head.sway[swing > 0 ? 1 : 0];
    view.smile = clamp(view.smile + (view.smiling ? passed : -passed) / SMILE_SECONDS, 0, 1);
    const sinceBlink = Math.abs((seconds % BLINK_EVERY) - BLINK_EVERY / 2);
    const blink = calm ? 0 : Math.max(1 - sinceBlink / (BLINK_SECONDS / 2), 0);
    // A head at rest is not drawn again, which spares the battery.
    const state = JSON.stringify([view, blink, canvas.clientWidth, canvas.clientHeight]);
    if (state !== drawn) draw(program, parts, blink);
    drawn = state;
    requestAnimationFrame(frame);
  });
}

if (gl) main();
