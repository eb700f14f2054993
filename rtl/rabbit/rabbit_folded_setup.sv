// Key and IV set-up for the folded core. It changes the words of one step on their way to the g
// blocks, so expanding a key or adding an IV takes no lap of its own.
module rabbit_folded_setup #(
    parameter int Lanes = 1,
    parameter int Streams = 1,
    parameter int Bits = 32 * Lanes,
    parameter int TurnBits = Streams > 1 ? $clog2(Streams) : 1
) (
    input  logic                clk_i,
    input  logic [TurnBits-1:0] turn_i,
    input  logic                advance_i,
    input  logic [         2:0] word_i,
    input  logic                expand_i,    // the state comes from the key
    input  logic                mix_i,       // equation 8, whose result is the key's state
    input  logic                keep_i,      // the state is the key's as it stands
    input  logic                restart_i,   // the state comes from the key's, and the IV
    input  logic [       127:0] given_i,     // the key, or the IV in the upper half
    input  logic [    Bits-1:0] opposite_i,  // x[j + 4]
    input  logic [    2*Bits:0] state_i,     // carry, counters and x
    output logic [    2*Bits:0] state_o
);
  localparam int Depth = 8 / Lanes * Streams;

  logic [255:0] key_x, key_c;
  logic [127:0] iv_c;
  logic [2*Bits:0] mixed, stored;
  logic write;

  assign key_x = rabbit_pkg::key_to_x(given_i);
  assign key_c = rabbit_pkg::key_to_c(given_i);
  assign iv_c = rabbit_pkg::iv_to_c(given_i[127:64]);
  assign write = advance_i && (mix_i || keep_i);

  always_comb begin
    mixed = state_i;
    if (mix_i) mixed[Bits+:Bits] = state_i[Bits+:Bits] ^ opposite_i;
  end

  always_comb begin
    state_o = mixed;
    if (expand_i) state_o[0+:2*Bits] = {key_c[32*word_i+:Bits], key_x[32*word_i+:Bits]};
    if (restart_i) begin
      state_o[0+:2*Bits] = {stored[Bits+:Bits] ^ iv_c[32*word_i[1:0]+:Bits], stored[0+:Bits]};
    end
    if (word_i == '0 && (expand_i || restart_i)) state_o[2*Bits] = restart_i && stored[2*Bits];
  end

  rabbit_key_store #(.Width(2 * Bits), .Depth(Depth)) u_words (
      .clk_i,
      .address_i($clog2(Depth)'({turn_i, word_i[2:Lanes-1]})),
      .write_i(write),
      .data_i(mixed[0+:2*Bits]),
      .data_o(stored[0+:2*Bits])
  );
  rabbit_key_store #(.Width(1), .Depth(Streams)) u_carries (
      .clk_i,
      .address_i(turn_i),
      .write_i(write && word_i == '0),
      .data_i(mixed[2*Bits]),
      .data_o(stored[2*Bits])
  );
endmodule
