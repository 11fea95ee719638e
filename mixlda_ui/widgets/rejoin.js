// When the teacher restarts MixLDA, a student's cookie is void. Reloading leads to the form for the new code.
export default function ({ data }) {
  const check = async () => {
    if (document.querySelector('[data-test-connection-state="CONNECTED"]')) return;
    const answer = await fetch(data.health, { cache: "no-store" }).catch(() => null);
    if (answer?.status === 401) location.reload();
  };
  // It is never stopped, since a page that has lost its server may drop its components.
  window.mixldaRejoin ??= setInterval(check, 1500);
}
