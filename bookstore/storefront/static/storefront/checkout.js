// Turns the card in Stripe's frame into a token, and shows that the form has been sent.
const form = document.querySelector("form.checkout");
const card = document.getElementById("card");
const button = form?.querySelector("button");

const amount = () => Number(form.querySelector("[name=delivery]:checked")?.dataset.amount ?? 0);
const stripe = card && window.Stripe?.(card.dataset.key, { locale: document.documentElement.lang });
// Stripe refuses an amount of nothing; a free order never asks for the card.
const elements = stripe?.elements({
  mode: "payment",
  amount: amount() || 100,
  currency: card.dataset.currency,
  allowedPaymentMethodTypes: ["card"],
  appearance: { variables: { colorPrimary: "#86281c", borderRadius: "5px" } },
});
elements?.create("payment").mount(card);

async function cardToken() {
  if (!elements) throw new Error(card.dataset.unavailable);
  const checked = await elements.submit();
  if (checked.error) throw checked.error;
  const { error, confirmationToken } = await stripe.createConfirmationToken({ elements });
  if (error) throw error;
  return confirmationToken.id;
}

form?.addEventListener("change", ({ target }) => {
  if (target.name === "delivery" && amount()) elements?.update({ amount: amount() });
});

form?.addEventListener("submit", async (event) => {
  button.disabled = true;
  if (!card || !form.querySelector("[name=method][value=card]:checked") || !amount()) return;
  event.preventDefault();
  try {
    form.querySelector("[name=token]").value = await cardToken();
    form.submit();
  } catch (error) {
    const problem = document.getElementById("card-problem");
    problem.textContent = error.message;
    problem.scrollIntoView({ block: "center" });
    button.disabled = false;
  }
});

// The back button can bring the page back as it was left.
addEventListener("pageshow", () => button?.removeAttribute("disabled"));

// After a refusal this page is the answer to a POST, to which the browser could not go back from
// the bank. This makes it an ordinary entry in the history.
history.replaceState(null, "", location.href);
