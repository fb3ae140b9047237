let balance = 0;

export async function deposit(save: () => Promise<void>) {
  const before = balance;
  await save();
  balance = before + 1;
}

export async function depositAfterSaving(save: () => Promise<void>) {
  await save();
  const before = balance;
  balance = before + 1;
}
