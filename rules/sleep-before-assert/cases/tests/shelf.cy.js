it('looks once, in a callback', () => {
  cy.get('#fire').click();
  cy.wait(40); // expect: sleep-before-assert
  cy.get('li').then((pots) => expect(pots).to.have.length(3));
});

it('looks again until it holds', () => {
  cy.get('#fire').click().wait(40); // purpose: other
  cy.get('li').should('have.length', 3);
});

it('pauses in the middle of a chain', () => {
  cy.get('#fire') // expect: sleep-before-assert
    .click()
    .wait(40)
    .get('li')
    .then((pots) => expect(pots).to.have.length(3));
});

it('waits for an answer', () => {
  cy.get('#fire').click().wait('@firing'); // quiet: an alias is no duration
  cy.get('li').then((pots) => expect(pots).to.have.length(3));
});
