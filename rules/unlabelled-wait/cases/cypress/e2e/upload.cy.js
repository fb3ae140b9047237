describe('upload page', () => {
  it('waits for a time', () => {
    cy.get('button').click();
    cy.wait(500); // expect: unlabelled-wait
  });

  it('waits for a request', () => {
    cy.intercept('POST', '/files').as('upload');
    cy.get('button').click();
    cy.wait('@upload'); // quiet: waits for a request, not for a time
  });
});
