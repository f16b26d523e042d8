// Follows the system's colour scheme until the user picks the other one.

const key = "sledsched.theme";

/** @param {HTMLElement} button */
export function installThemeSwitch(button) {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const system = () => (systemIsDark.matches ? "dark" : "light");
  const current = () => localStorage.getItem(key) ?? system();
  const other = () => (current() === "dark" ? "light" : "dark");
  const apply = () => {
    document.documentElement.dataset.theme = current();
    button.textContent = other() === "dark" ? "Dark theme" : "Light theme";
  };
  button.addEventListener("click", () => {
    if (other() === system()) localStorage.removeItem(key);
    else localStorage.setItem(key, other());
    apply();
  });
  systemIsDark.addEventListener("change", apply);
  apply();
}
