// The server makes a second press harmless. This only spares people the message that says so.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || !event.submitter?.matches(".btn")) return;
  if (form.dataset.sent) event.preventDefault();
  form.dataset.sent = "yes";
  setTimeout(() => delete form.dataset.sent, 3000);
});

document.querySelector("[data-print]")?.addEventListener("click", () => window.print());

// Says so before the upload, and not after it.
document.querySelector("[data-max-bytes]")?.addEventListener("change", ({ target }) => {
  const { maxBytes, tooLarge } = target.dataset;
  target.setCustomValidity(target.files[0]?.size > maxBytes ? tooLarge : "");
  target.reportValidity();
});
