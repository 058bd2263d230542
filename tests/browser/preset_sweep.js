// Presses each preset and then Reset, and reports what the lab shows once that is as wanted, or time has run out.
async (lab, wanted, faultsIn) => {
  const deadline = Date.now() + 30_000;
  const until = async (isSo, pause) => {
    do await new Promise(pause);
    while (!isSo() && Date.now() < deadline);
  };
  const words = () => [...lab.querySelectorAll(".ls-reading-value, .ls-caption")].map((node) => node.textContent);
  const reports = [];
  for (const [index, button] of [...lab.querySelectorAll(".ls-preset"), lab.querySelector(".ls-reset")].entries()) {
    const isSettled = () => {
      reports[index] = { words: words(), faults: faultsIn(lab), height: lab.getBoundingClientRect().height };
      return !reports[index].faults.length && reports[index].height === wanted[index].height;
    };
    button.click();
    await until(() => `${words()}` === `${wanted[index].words}`, (wake) => setTimeout(wake));
    // A panel that has changed its size is drawn again in the next frame.
    await until(isSettled, (wake) => requestAnimationFrame(() => setTimeout(wake)));
  }
  return reports;
};
