// The button that switches between the dark and the light theme.
import { choose, chosen } from "./choices.js";
import { find, toolButton } from "./dom.js";

export function addThemeSwitch() {
  const moon = "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a4.8 4.8 0 0 0 7 7z";
  const button = toolButton("Switch the theme", "d", moon, () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    choose("theme", (chosen.theme ?? system) === "dark" ? "light" : "dark");
  });
  find("header nav")?.append(button);
}
