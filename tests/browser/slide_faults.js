// Pages through the slides, and lists what scrolls, is cut, failed, or is too small to read.
async ({ count, smallestText, figureRoom, figureText }) => {
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const faults = new Set();
  press("Home");
  for (let number = 1; number <= count; number++) {
    // Text is fitted at once. A lab is redrawn over the next frames, as is everything on a new screen.
    if (number === 1 || document.querySelector(".slide.current .ls-view"))
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    inspect(number);
    press("PageDown");
  }
  return [...faults];

  function inspect(number) {
    const slide = document.querySelector(".slide.current");
    const room = slide.getBoundingClientRect();
    const report = (fault, element) => faults.add(`slide ${number}, ${fault}: ${element.textContent.trim().slice(0, 60)}`);
    const showing = (element) => element.checkVisibility() && element.getBoundingClientRect().height > 1;
    const spills = (element) =>
      element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;

    if (spills(document.documentElement)) report("the page scrolls", slide);
    const inFront = document.elementFromPoint(room.width / 2, room.height / 2);
    if (!slide.contains(inFront)) report(`<${inFront.localName}> takes the clicks`, slide);
    if (slide.matches(".failed")) report("a cell failed", slide.querySelector(".error"));
    for (const error of slide.querySelectorAll(".math-core-error, .jupyter-widgets-error-widget")) report("error", error);
    if (slide.matches(".lab, .question, .exercise") && !slide.querySelector(".ls-view[data-frames], .ls-question"))
      report("not live", slide);

    for (const element of [slide, ...slide.querySelectorAll("*")].filter(showing)) {
      const style = getComputedStyle(element);
      const words = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
      const clips = style.overflow !== "visible" && element.textContent.trim() && !element.closest("math");
      if (clips && spills(element)) report("cut or scrolls", element);
      if (element.matches(".prose ol") && parseFloat(style.paddingLeft) < 1.3 * parseFloat(style.fontSize))
        report("no room for the numbers", element);
      if (!words && !element.matches("select")) continue;
      if (parseFloat(style.fontSize) < smallestText - 0.01) report(`${style.fontSize} type`, element);
      const box = element.getBoundingClientRect();
      if (box.left < -1 || box.top < -1 || box.right > room.right + 1 || box.bottom > room.bottom + 1)
        report("off the slide", element);
    }

    if (spills(slide.querySelector(".content"))) report("cut or scrolls", slide);
    for (const image of slide.querySelectorAll("img")) {
      if (!image.naturalWidth || image.clientHeight < room.height / 5) report("no picture to see", slide);
      if (!slide.matches(".figure")) continue;
      const zoom = (width, height) => Math.min(width / image.naturalWidth, height / image.naturalHeight);
      const text = (figureText * zoom(image.clientWidth, image.clientHeight)) / zoom(...figureRoom);
      if (!image.src.startsWith("data:image/svg") || !(text >= smallestText)) report("small figure", slide);
    }
  }
};
