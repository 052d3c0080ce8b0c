// A choice made with a pointer shows at once. The button stays for a keyboard, whose arrows would
// otherwise load a page for each option that they pass.
const form = document.querySelector(".arrange");
if (form) {
  let pointing = true;
  form.classList.add("at-once");
  form.addEventListener("pointerdown", () => { pointing = true; });
  form.addEventListener("keydown", () => { pointing = false; form.classList.remove("at-once"); });
  form.addEventListener("change", () => pointing && form.requestSubmit());
}
