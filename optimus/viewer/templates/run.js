const TICKS_PER_FILM_SECOND = data.ticksPerSecond * data.speed;
const slider = find("#time");
const beats = findAll("#story [data-tick]");
let video = find("video");
let now = 0; // the tick on show
let chosen = null; // the line that was clicked, since several can share a tick
let flipping = null; // the timer that plays the stills, where there is no video

const latest = (rows, tick) => rows.findLast((row) => row[0] <= tick);

function clock(tick) {
  const seconds = Math.floor(tick / data.ticksPerSecond);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function show(tick) {
  now = slider.value = Math.min(tick, data.ticks);
  find("#clock").value = `${clock(now)} / ${clock(data.ticks)}`;
  showStory();
  showCondition(...(latest(data.conditions, now)?.[1] ?? [{}, "", null, null]));
  if (data.route.length) {
    showPlace(...latest(data.route, now));
    showSight(...latest(data.sights, now));
  }
}

function showStory() {
  const passed = beats.filter((beat) => beat.dataset.tick <= now);
  const current = chosen?.dataset.tick == now ? chosen : passed.findLast((beat) => beat.matches(".step, .ending"));
  if (current?.matches(".current")) return;
  for (const beat of beats) beat.classList.toggle("current", beat === current);
  const list = find("#story ol");
  const offset = current ? current.offsetTop - list.scrollTop : 0;
  if (offset < 0 || offset > list.clientHeight - 40) list.scrollTop += offset - list.clientHeight / 3;
}

function showCondition(inventory, inHand, health, food) {
  const chips = Object.entries(inventory).map(([item, count]) =>
    make("span", { className: item === inHand ? "held" : "" }, make("b", {}, count), ` ${spoken(item)}`),
  );
  find("#inventory").replaceChildren(...(chips.length ? chips : [make("i", {}, "Empty")]));
  find("#body").value = health === null ? "as the last step left it" : `health ${health}, food ${food}`;
}

function showPlace(tick, x, y, z, yaw) {
  const walked = data.route.filter((place) => place[0] <= tick).map((place) => `${place[1]},${place[3]}`);
  find("#walked").setAttribute("points", walked.join(" "));
  find("#agent").setAttribute("transform", `translate(${x} ${z}) rotate(${yaw})`);
  find("#place").value = `x ${Math.floor(x)}, z ${Math.floor(z)}, height ${Math.floor(y)}`;
}

function showSight(tick, frame, kinds, distances, key) {
  for (const [id, picture] of Object.entries({ still: frame, frame, kinds, distances })) find(`#${id}`).src = picture;
  find("#glance").value = clock(tick);
  const chips = key.map(([kind, colour]) => {
    const swatch = make("span", { className: "swatch" });
    swatch.style.background = `#${colour}`;
    return make("span", {}, swatch, spoken(kind));
  });
  find("#key").replaceChildren(...chips);
}

function seek(tick) {
  if (video) video.currentTime = tick / TICKS_PER_FILM_SECOND;
  show(tick);
}

function follow() {
  const tick = video.currentTime * TICKS_PER_FILM_SECOND;
  if (Math.abs(tick - now) >= 1) show(Math.round(tick));
  if (!video.paused) requestAnimationFrame(follow);
}

function flip(plays) {
  clearInterval(flipping);
  const turn = () => (now < data.ticks ? show(now + TICKS_PER_FILM_SECOND / 10) : flip(false));
  flipping = plays ? setInterval(turn, 100) : null;
  find("#play").textContent = plays ? "Pause" : "Play";
}

function loadFilm() {
  // Browsers limit the size of data addresses, and seek badly in them.
  const text = atob(find("#film").textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
  video.onclick = () => find("#play").click();
  video.ondblclick = () => video.requestFullscreen();
  video.onseeked = follow;
  video.onplay = video.onpause = () => {
    find("#play").textContent = video.paused ? "Play" : "Pause";
    follow();
  };
  video.onerror = () => {
    video.replaceWith(make("p", { className: "caveat" }, "The video is damaged, or this browser lacks H.264."));
    video = null;
    find("#still")?.removeAttribute("hidden");
  };
}

find("#play").onclick = () => {
  if (now === data.ticks) seek(0);
  if (!video) flip(!flipping);
  else if (video.paused) video.play().catch(() => {}); // a pause or an error can overtake it
  else video.pause();
};
slider.oninput = () => seek(slider.valueAsNumber);
for (const mark of findAll("[data-tick]")) {
  mark.onclick = () => {
    chosen = beats.includes(mark) ? mark : null;
    seek(Number(mark.dataset.tick));
  };
}
find("#map")?.addEventListener("click", ({ currentTarget, clientX, clientY }) => {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
  const gap = (place) => Math.hypot(place[1] - x, place[3] - y);
  seek(data.route.reduce((nearest, place) => (gap(place) < gap(nearest) ? place : nearest))[0]);
});
for (const picture of findAll("[data-case]")) picture.src = data.cases[picture.dataset.case];
if (video) loadFilm();
show(0);
