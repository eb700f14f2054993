// Decides what the folded core does in one stream's turn. A beat is taken in one turn, and worked
// on in the following ones; the next can be taken in the turn that answers it.
//
//   key         laps 0 to 3 iterate, 4 turns g into x, and 5 mixes the counters and iterates
//   iv          laps 0 to 4 iterate
//   load, save  lap 0 moves x, 1 the counters and 2 the carry; a load iterates in 2 if it must
//   data        a lap for each block
module rabbit_folded_control #(
    parameter int Lanes = 1,
    parameter int Buffered = 1
) (
    input  logic [12:0] control_i,
    output logic [12:0] control_o,

    input logic is_key_i,
    input logic is_iv_i,
    input logic is_load_i,
    input logic is_save_i,
    input logic ahead_i,    // the state being loaded has not given its block yet

    input logic take_i,
    input logic first_i,
    input logic last_i,
    input logic empty_i,
    input logic refused_i,

    output logic       ready_o,
    output logic       answer_o,
    output logic       refused_o,
    output logic       advance_o,
    output logic       iterate_o,
    output logic       holds_g_o,
    output logic       crypt_o,    // the beat's key stream is there now
    output logic [2:0] word_o,
    output logic [2:0] lap_o
);
  localparam logic [2:0] LastWord = 3'(8 - Lanes);
  // Tells synthesis which bits stay zero.
  localparam logic [12:0] Used = {4'b1111, Buffered != 0 ? 2'b00 : 2'b11, 1'b1, LastWord, 3'b111};

  logic busy, last, empty, advances, done, lap_ends, moves_state;
  logic [1:0] place;  // of an unbuffered core's beat in its block
  logic [2:0] due, word_d, lap_d;

  assign {busy, last, empty, refused_o, place, holds_g_o, word_o, lap_o} = control_i & Used;
  assign lap_ends = word_o == LastWord;
  assign moves_state = is_load_i || is_save_i;
  assign due = Buffered != 0 ? LastWord : 3'd5 + 3'(place);

  always_comb begin
    advances = 1'b1;
    iterate_o = 1'b1;
    crypt_o = 1'b0;
    if (is_key_i || is_iv_i) begin
      advances = last;
      iterate_o = !(is_key_i && lap_o == 3'd4);
      done = !last || lap_ends && lap_o == (is_key_i ? 3'd5 : 3'd4);
    end else if (moves_state) begin
      iterate_o = is_load_i && lap_o[1] && !ahead_i;
      done = lap_o[1] ? lap_ends : Buffered == 0 || word_o[1:0] == LastWord[1:0];
    end else begin
      // An unbuffered block's fourth beat starts the next lap, if the job goes on. A job that ends
      // sooner finishes its lap.
      advances = !empty && !(Buffered == 0 && last && place == 2'd3);
      crypt_o = busy && word_o == due;
      done = !advances || (last ? lap_ends : word_o == due);
    end
  end

  assign answer_o = busy && done;
  assign ready_o = !busy || done;
  assign advance_o = busy && advances;

  assign word_d = advance_o ? word_o + 3'(Lanes) : word_o;
  assign lap_d = lap_o + 3'(advance_o && lap_ends && !(moves_state && lap_o[1]));
  assign control_o[12:7] = take_i ?
      {1'b1, last_i, empty_i, refused_i, first_i ? 2'd0 : place + 2'd1} :
      {!ready_o, last, empty, refused_o, place};
  assign control_o[6] = advance_o && lap_ends ? iterate_o : holds_g_o;
  assign control_o[5:0] = take_i && first_i ? '0 : {word_d, lap_d};
endmodule
